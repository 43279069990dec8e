// Items as text. What an item means comes from the server's `display`; nothing is worked out from its state here.
import type { Action, AttemptView, Display, Item } from '../../core/item/index.ts';
import { shellWord } from '../../core/shell.ts';
import { usageOf } from './input.ts';
import { clean, columns, indent, oneLine, paint, type Colour } from './terminal.ts';

const colours: Record<Display['tone'], Colour> = {
  neutral: 'reset',
  active: 'cyan',
  waiting: 'yellow',
  bad: 'red',
  good: 'green',
};

export const stateOf = ({ state, reason, display }: Item): string =>
  paint(colours[display.tone], reason ? `${state} (${reason})` : state);

export const itemRow = (item: Item): string[] => [
  oneLine(item.id),
  item.kind,
  item.priority ?? '',
  stateOf(item),
  item.display.waitingOn ?? '',
  oneLine(item.title),
];

export const itemTable = (rows: readonly string[][]): string =>
  columns([['ID', 'KIND', 'PRIORITY', 'STATE', 'WAITS ON', 'TITLE'].map((heading) => paint('dim', heading)), ...rows]);

/** A command to paste for each action. */
export const actionLines = (pawl: string, id: string, actions: readonly Action[]): string =>
  columns(
    actions.map(({ name, label, primary, input }) => [
      `  ${pawl} do ${shellWord(id)} ${name} ${usageOf(input)}`.trimEnd(),
      `# ${label}${primary ? ' (recommended)' : ''}`,
    ]),
  );

export const section = (heading: string, body: string): string[] =>
  body.trim() ? [`\n${paint('bold', heading)}\n${body}`] : [];

export const bullets = (lines: readonly string[] = []): string =>
  lines.map((line) => `  - ${indent(clean(line), '    ').trim()}`).join('\n');

export const table = (rows: readonly string[][] = []): string => indent(columns(rows.map((row) => row.map(oneLine))));

export type Child = NonNullable<Item['family']>['children'][number];

export const childTable = (children: readonly Child[] = []): string =>
  table(
    children.map(({ id, status, title, cause, after }) => [
      id,
      status,
      title,
      cause ?? (after.length > 0 ? `after ${after.join(', ')}` : ''),
    ]),
  );

export const hasReported = ({ outcome }: AttemptView): boolean => outcome === 'reported';

/** What an inspector or a researcher wrote, whole, and what it had seen. */
export function reportSection(attempt: AttemptView | undefined): string[] {
  if (!attempt?.report || !hasReported(attempt)) return [];
  const { role, revision, orderedAt, report } = attempt;
  const seen = `${new Date(orderedAt).toISOString()}${revision === null ? '' : `, revision ${revision}`}`;
  return section(`Report of the ${role}, as of ${seen}`, indent(clean(report.summary).trimEnd()));
}

export const headline = (item: Item): string =>
  `${oneLine(item.id)}  ${stateOf(item)}\n${indent(clean(item.display.explanation).trimEnd())}`;

/** Where the item stands and, if that needs a person, what they can do. */
export const standing = (pawl: string, item: Item): string =>
  [
    headline(item),
    ...reportSection(item.attempts.at(-1)),
    ...section('Children', childTable(item.family?.children.filter(({ cause }) => cause !== null))),
    ...section('Links', bullets(item.links)),
    ...section('Findings', bullets(item.detail?.findings)),
    ...(item.display.waitingOn === 'person' ? section('You can', actionLines(pawl, item.id, item.actions)) : []),
  ].join('\n');
