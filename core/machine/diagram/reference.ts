// A table's states, actions, rows and guards, as Markdown.
import { isTerminal, sourcesOf, type Reaction, type Table } from '../table.ts';
import { namesFor } from './graph.ts';

const code = (names: readonly (string | undefined)[] = []): string =>
  names.flatMap((name) => (name === undefined ? [] : `\`${name}\``)).join(', ');

function section(heading: string, head: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;
  if (rows.length === 0) return [];
  return [`## ${heading}`, [head, head.map(() => '---'), ...rows].map(line).join('\n')];
}

export function toReference(table: Table): string {
  const sections = [
    ...section('States', ['State', 'Waits on', 'Holds', 'On entry', 'Deadline sends'], states(table)),
    ...section(
      'Sets of states',
      ['Set', 'States'],
      Object.entries(table.sets ?? {}).map(([name, members]) => [code([name]), code(members)]),
    ),
    ...section('Actions', ['Action', 'Label', 'By', 'Input', 'From'], events(table, true)),
    ...section('Other events', ['Event', 'By', 'Fields', 'From'], events(table, false)),
    ...section('Rows, of which the first that matches wins', ['From', 'On', 'If', 'To', 'Effects'], rows(table)),
    ...section(
      'Guards',
      ['Guard', 'Refusal'],
      Object.entries(table.guards ?? {}).map(([name, { refusal }]) => [code([name]), refusal]),
    ),
  ];
  return `${sections.join('\n\n')}\n`;
}

function states(table: Table): string[][] {
  const entry = ({ if: guards, do: effects }: Reaction = {}): string =>
    guards?.length && effects?.length ? `${code(effects)} if ${code(guards)}` : code(effects);
  return Object.entries(table.states).map(([name, state]) =>
    isTerminal(state)
      ? [code([name]), `nothing: it ended as ${code([state.outcome])}`, '', entry(state.entry), '']
      : [code([name]), state.waitsOn, code(state.holds), entry(state.entry), code([state.deadline?.on])],
  );
}

function events(table: Table, actions: boolean): string[][] {
  return Object.entries(table.events)
    .filter(([, { label }]) => (label !== undefined) === actions)
    .map(([type, { label, by, schema }]) => {
      const sources = table.rows.filter(({ on }) => on === type).flatMap((row) => sourcesOf(table, row));
      const fields = Object.keys(schema?.toJSONSchema({ io: 'input', unrepresentable: 'any' }).properties ?? {});
      return [
        code([type]),
        ...(label === undefined ? [] : [label]),
        by.join(', '),
        code(fields),
        code(namesFor(table, sources)),
      ];
    });
}

function rows(table: Table): string[][] {
  return table.rows.map((row) => [
    code([row.from].flat()),
    code([row.on]),
    code(row.if),
    code([row.to]),
    [code(row.do), row.frees?.length && `frees ${code(row.frees)}`, row.keeps?.length && `keeps ${code(row.keeps)}`]
      .filter(Boolean)
      .join('; '),
  ]);
}
