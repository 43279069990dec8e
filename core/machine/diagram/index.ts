import type { Table } from '../table.ts';
import { FONT, toDot } from './dot.ts';

export { toDot } from './dot.ts';
export { toMermaid } from './mermaid.ts';
export { toReference } from './reference.ts';

/** An `<svg>` element, fit for a file or a page. Graphviz is loaded on first use, and takes a while: keep the result. */
export const toSvg = (table: Table): Promise<string> => svgOf(toDot(table));

export async function svgOf(dot: string): Promise<string> {
  const { instance } = await import('@viz-js/viz');
  const document = (await instance()).renderString(dot, { format: 'svg' });
  return document
    .slice(document.indexOf('<svg'))
    .replace(/<!--.*?-->\n/gs, '')
    .replaceAll('&#45;', '-')
    .replaceAll(`"${FONT}"`, `"${FONT}, Verdana, sans-serif"`);
}
