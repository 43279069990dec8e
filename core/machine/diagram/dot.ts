// The diagram in Graphviz's language. Its ids and classes are stable, so that a page can draw an item's path on it:
//
//   a state    id "TABLE-state-NAME", classes "state state-NAME", and "main" on the main way
//   an arrow   classes "edge from-A to-B"; one that stands for many has a "from-" for each, and so has its note
import { isTerminal, type StateSpec, type Table } from '../table.ts';
import { graphOf, type Edge, type Gathering } from './graph.ts';

// Graphviz knows its widths, and what a system shows in its place is no wider.
export const FONT = 'DejaVu Sans';
const INK = '#1f2933';
const MAIN = '#1d4ed8';
const FAINT = '#5f6b7a';
const FILLS = { person: '#fef3c7', agent: '#dbeafe', system: '#f1f5f9', ended: '#dcfce7' };

type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

export function toDot(table: Table): string {
  const { edges, gatherings, waysOut, stays } = graphOf(table);
  const statements = [
    `graph ${list({ id: `${table.name}-diagram`, nodesep: 0.3, ranksep: 0.3, pad: 0.2, labelloc: 'b', label: legend(table) })}`,
    `node ${list({ shape: 'box', style: 'rounded,filled', fontname: FONT, fontcolor: INK, margin: '0.16,0.07' })}`,
    `edge ${list({ fontname: FONT, fontsize: 10, color: FAINT, fontcolor: FAINT, arrowsize: 0.7 })}`,
    `":start" ${list({ shape: 'point', width: 0.12, color: INK, class: 'start' })}`,
    `":start" -> ${quote(table.initial)}`,
    ...Object.entries(table.states).map(([name, state]) => node(table, name, state, stays.get(name)!)),
    ...edges.map((edge) => arrow(table, edge)),
    ...gatherings.flatMap((many) => gathering(table, many)),
    ...[...waysOut].flatMap(([from, many]) => scattering(from, many)),
  ];
  return `digraph ${quote(table.name)} {\n${statements.map((line) => `  ${line}\n`).join('')}}\n`;
}

function node(table: Table, name: string, state: StateSpec, stays: readonly string[]): string {
  const main = table.mainWay?.includes(name);
  return `${quote(name)} ${list({
    id: `${table.name}-state-${token(name)}`,
    class: `state state-${token(name)}${main ? ' main' : ''}`,
    label: `<${main ? `<b>${escape(name)}</b>` : escape(name)}>`,
    tooltip: stays.length > 0 ? `${name} also takes: ${stays.join(', ')}` : name,
    fillcolor: FILLS[isTerminal(state) ? 'ended' : state.waitsOn],
    color: main ? MAIN : FAINT,
    penwidth: main ? 1.8 : 1,
    peripheries: isTerminal(state) ? 2 : 1,
    group: main ? 'main' : undefined,
  })}`;
}

/** Graphviz ranks by the direction of edges, so one that goes back is given to it the other way round. */
export const goesBack = ({ mainWay: way = [] }: Table, from: string, to: string): boolean =>
  way.includes(to) && way.indexOf(from) > way.indexOf(to);

function arrow(table: Table, { from, to, events, main }: Edge): string {
  const back = goesBack(table, from, to);
  return `${(back ? [to, from] : [from, to]).map(quote).join(' -> ')} ${list({
    class: `${classesOf([from], [to])}${main ? ' main' : ''}`,
    label: wrap(events, 18)
      .map((line) => ` ${line} `)
      .join('\n'),
    tooltip: `${from} to ${to}`,
    dir: back ? 'back' : undefined,
    ...(main && { color: MAIN, fontcolor: MAIN, penwidth: 2.4, weight: 100 }),
  })}`;
}

const NOTE = { fontsize: 10, fontcolor: FAINT, style: 'rounded,dashed', color: FAINT };

function gathering({ mainWay: way = [] }: Table, { from, to, events }: Gathering): string[] {
  const classes = classesOf(from, [to]);
  const label = [`from ${from.length} states, on`, ...wrap(events, 30)].join('\n');
  const note = quote(`:to ${to}`);
  return [
    `${note} ${list({ class: `note ${classes}`, label, tooltip: `from ${from.join(', ')}`, ...NOTE })}`,
    `${note} -> ${quote(to)} ${list({ class: classes, style: 'dashed' })}`,
    ...(way.includes(to) ? [`{ rank=same; ${note}; ${quote(to)} }`] : []),
  ];
}

function scattering(from: string, edges: readonly Edge[]): string[] {
  const classes = classesOf(
    [from],
    edges.map(({ to }) => to),
  );
  const rows = edges.map(({ to, events }) => {
    const lines = wrap(events, 30).map((line) => `${escape(line)}<br align="left"/>`);
    return `<tr><td align="right" valign="top"><b>to ${escape(to)}</b></td><td align="left">${lines.join('')}</td></tr>`;
  });
  const note = quote(`:from ${from}`);
  return [
    `${note} ${list({ class: `note ${classes}`, label: `<<table border="0">${rows.join('')}</table>>`, ...NOTE })}`,
    `${quote(from)} -> ${note} ${list({ class: classes, style: 'dashed' })}`,
  ];
}

export const classesOf = (from: readonly string[], to: readonly string[]): string =>
  [...from.map((state) => `from-${token(state)}`), ...to.map((state) => `to-${token(state)}`)].join(' ');

function legend({ states }: Table): string {
  const used = new Set(Object.values(states).map((state) => (isTerminal(state) ? 'ended' : state.waitsOn)));
  const words = {
    person: 'waits on a person',
    agent: 'waits on an agent',
    system: 'waits on the system',
    ended: 'ended',
  };
  const cells = (Object.keys(FILLS) as (keyof typeof FILLS)[])
    .filter((kind) => used.has(kind))
    .map((kind) => `<td bgcolor="${FILLS[kind]}"><font face="${FONT}" point-size="10">${words[kind]}</font></td>`);
  return `<<table border="0" cellspacing="6" cellpadding="4"><tr>${cells.join('')}</tr></table>>`;
}

/** Joins words with commas, in lines of about this many characters. */
function wrap(words: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.pop();
    if (last === undefined) lines.push(word);
    else lines.push(...(last.length + word.length < width ? [`${last}, ${word}`] : [`${last},`, word]));
  }
  return lines;
}

const escape = (text: string): string => text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
export const token = (name: string): string => name.replace(/[^\p{L}\p{N}_-]/gu, '_');
export const quote = (text: string): string => JSON.stringify(text);

/** A label in angle brackets is Graphviz's HTML, and goes as it is. */
export function list(attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const text = (name: string, value: unknown): string =>
    name === 'label' && String(value).startsWith('<') ? String(value) : quote(String(value));
  return `[${given.map(([name, value]) => `${name}=${text(name, value)}`).join(', ')}]`;
}
