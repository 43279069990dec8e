// The whole diagram, for a person who follows one stream through it: states by their labels, and no event names.
import { isTerminal, type Table } from '../table.ts';
import { classesOf, FONT, goesBack, list, quote, token } from './dot.ts';
import { graphOf } from './graph.ts';

export interface Move {
  readonly from: string;
  readonly to: string;
}

const keyOf = ({ from, to }: Move): string => `${quote(from)} -> ${quote(to)}`;

/**
 * An arrow that the diagram gathers with others is drawn only if it was taken, and moves no state to another rank.
 * The initial state, which stands for a stream that does not exist yet, is left out once it has been left. Colours are left to the page.
 */
export function toPathDot(table: Table, taken: readonly Move[]): string {
  const { edges, gatherings } = graphOf(table);
  const left = taken.every(({ to }) => to !== table.initial) && taken.length > 0 ? table.initial : undefined;
  const states = Object.keys(table.states).filter((state) => state !== left);
  const joinsShown = ({ from, to }: Move): boolean => states.includes(from) && states.includes(to);
  const drawn = edges.filter(joinsShown);
  const detours = new Map(taken.filter(joinsShown).map((move) => [keyOf(move), move]));
  for (const edge of drawn) detours.delete(keyOf(edge));
  const apart = gatherings.map(({ to }) => to).filter((to) => !drawn.some((edge) => [edge.from, edge.to].includes(to)));

  const statements = [
    `graph ${list({ bgcolor: 'transparent', ranksep: 0.2, nodesep: 0.2 })}`,
    `node ${list({ shape: 'box', style: 'rounded', fontname: FONT, fontsize: 11, height: 0.36, width: 1.15 })}`,
    `edge ${list({ arrowsize: 0.5 })}`,
    ...states.map((state) => node(table, state)),
    ...drawn.map((edge) => arrow(table, edge, { weight: edge.main ? 100 : 1 })),
    ...[...detours.values()].map((move) => arrow(table, move, { constraint: false })),
    ...apart.flatMap((state) => beside(table, state)),
  ];
  return `digraph {\n${statements.join('\n')}\n}\n`;
}

function node({ states, mainWay }: Table, state: string): string {
  return `${quote(state)} ${list({
    class: `state state-${token(state)}`,
    label: (states[state]!.label ?? state).replace(/^(.{10,}?) (?=.{7})/, '$1\n'),
    group: mainWay?.includes(state) ? 'main' : undefined,
  })}`;
}

function arrow(table: Table, { from, to }: Move, attributes: Parameters<typeof list>[0]): string {
  const back = goesBack(table, from, to);
  const ends = keyOf(back ? { from: to, to: from } : { from, to });
  return `${ends} ${list({ class: classesOf([from], [to]), dir: back ? 'back' : undefined, ...attributes })}`;
}

/** A state that only gathered arrows reach would float to the top. It stands by the main way's middle, or its end. */
function beside({ states, mainWay: way = [] }: Table, state: string): string[] {
  const level = isTerminal(states[state]!) ? way.at(-1) : way[Math.floor((way.length - 1) / 2)];
  return level === undefined ? [] : [`{ rank=same; ${quote(level)}; ${quote(state)} }`];
}
