// The diagram in Mermaid's language, which code hosts draw inside Markdown.
import { isTerminal, type Table } from '../table.ts';
import { graphOf } from './graph.ts';

export function toMermaid(table: Table): string {
  const { edges, gatherings, waysOut } = graphOf(table);
  const states = Object.keys(table.states);
  const id = (state: string): string => `s${states.indexOf(state)}`;
  const text = (words: string): string => `"${words.replace(/["<>#&]/g, (char) => `#${char.charCodeAt(0)};`)}"`;
  const lines = [
    ...Object.entries(table.states).map(([name, state]) =>
      isTerminal(state) ? `${id(name)}[[${text(name)}]]` : `${id(name)}(${text(name)})`,
    ),
    `start((" ")) --> ${id(table.initial)}`,
    ...[...edges, ...[...waysOut.values()].flat()].map(
      ({ from, to, events, main }) => `${id(from)} ${main ? '==>' : '-->'}|${text(events.join(', '))}| ${id(to)}`,
    ),
    ...gatherings.map(
      ({ from, to, events }) =>
        `to_${id(to)}>${text(`from ${from.length} states, on ${events.join(', ')}`)}] -.-> ${id(to)}`,
    ),
  ];
  return `flowchart TD\n${lines.map((line) => `  ${line}\n`).join('')}`;
}
