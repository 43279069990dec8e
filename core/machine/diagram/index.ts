import type { Viz } from '@viz-js/viz';
import type { Table } from '../table.ts';
import { FONT, toDot } from './dot.ts';
import { toPathDot, type Move } from './path.ts';

export { toDot } from './dot.ts';
export { toMermaid } from './mermaid.ts';
export { toReference } from './reference.ts';

/** An `<svg>` element, fit for a file or a page. Graphviz is loaded on first use, and takes a while: keep the result. */
export const toSvg = (table: Table): Promise<string> => svgOf(toDot(table));

/** The same diagram without colours or event names, and with an arrow of its own for each of these moves. */
export const toPathSvg = (table: Table, taken: readonly Move[]): Promise<string> => svgOf(toPathDot(table, taken));

let graphviz: Promise<Viz> | undefined;

async function svgOf(dot: string): Promise<string> {
  graphviz ??= import('@viz-js/viz').then(({ instance }) => instance());
  const document = (await graphviz).renderString(dot, { format: 'svg' });
  return document
    .slice(document.indexOf('<svg'))
    .replace(/<!--.*?-->\n/gs, '')
    .replaceAll('&#45;', '-')
    .replaceAll(`"${FONT}"`, `"${FONT}, Verdana, sans-serif"`);
}
