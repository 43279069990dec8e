// All that is known of one item.
import { short, type AttemptView, type Item } from '../../core/item/index.ts';
import { frameUntrusted } from '../../core/untrusted.ts';
import {
  actionLines,
  bullets,
  childTable,
  hasReported,
  headline,
  reportSection,
  section,
  table,
  type Child,
} from './render.ts';
import { incidentFacts, signalPage } from './signals.ts';
import { clean, columns, indent, oneLine, paint } from './terminal.ts';

type Run = NonNullable<Item['run']>;

const listOf = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(', ');

/** Unknown stays unknown: an attempt that named no price is counted apart, never as free. */
const costOf = ({ usd, tokens, unpriced }: Item['cost']): string =>
  listOf(
    tokens > 0 && `${tokens} tokens`,
    usd > 0 && `$${usd.toFixed(2)}`,
    unpriced > 0 && `attempts with no price: ${unpriced}`,
  );

const agentOf = ({ cli, model, effort, account, unsafe }: NonNullable<Item['selection']>): string =>
  listOf(cli, model, effort, account, unsafe && 'unsafe');

const usedOf = (allowance?: { used: number; of: number }): string | null =>
  allowance && allowance.of > 0 ? `${allowance.used} of ${allowance.of} used` : null;

const countsOf = (counts: Record<string, number> = {}): string =>
  listOf(...Object.entries(counts).map(([status, count]) => count > 0 && `${count} ${status}`));

function facts(item: Item): string {
  const { selection: agent, display, source } = item;
  const { repairs, escalations } = item.detail?.allowances ?? {};
  const rows: [string, string | null][] = [
    ['Kind', listOf(item.kind, item.type, item.priority, item.paused && 'paused', item.archived && 'archived')],
    ['Filed', listOf(new Date(item.filedAt).toISOString(), source.kind, source.ref)],
    ['Occurred', item.occurredAt && `${item.occurredAt.date} (${item.occurredAt.precision})`],
    ['Goal', display.goal],
    ['Job', listOf(display.job, display.lastOutcome && `last outcome ${display.lastOutcome}`)],
    ['Deployment', display.deployment],
    ['Agent', agent && agentOf(agent)],
    ['Repairs', usedOf(repairs)],
    ['Escalations', listOf(usedOf(escalations), escalations?.next && `next: ${agentOf(escalations.next)}`)],
    ['Cost', costOf(item.cost)],
    ['Pull request', item.pull ? listOf(item.pull.url, item.pull.status, `CI ${item.pull.ci}`) : null],
    ['Reviewed', item.reviewedCommit],
    ['Deployed', item.deployedCommit],
    ['Parent', item.parent],
    ['Children', countsOf(item.family?.counts)],
    ['Links', item.links.join(' ')],
    ['Revision', String(item.revision)],
  ];
  return columns(rows.flatMap(([label, value]) => (value ? [[paint('dim', label), oneLine(value)]] : [])));
}

const attemptRow = ({ id, role, outcome, commit, durationMs, report }: AttemptView): string[] => [
  id,
  role,
  outcome ?? 'under way',
  durationMs === null ? '' : `${(durationMs / 1000).toFixed(1)} s`,
  commit === null ? '' : short(commit),
  oneLine(report?.summary ?? '').replace(/^(.{79}).{2,}/u, '$1…'),
];

/** Where an imported record came from. */
function originOf({ details: { label, row, repeatOf } }: Item['source']): string[][] {
  const { source_doc, source_section, category, resolution_status } = (row ?? {}) as Record<string, unknown>;
  const facts = {
    Import: label,
    Document: source_doc,
    Section: source_section,
    Category: category,
    Status: resolution_status,
    'Repeat of': repeatOf,
  };
  return Object.entries(facts).filter((fact): fact is [string, string] => typeof fact[1] === 'string');
}

function runSections({ holder, generation, epoch, phases, budget, incident, artifact, proposals }: Run): string[] {
  const lease = [`generation ${generation}`, holder && `held by ${holder}`, `epoch ${epoch}`];
  const proposed = proposals.map(({ number, why, voids, decision, diff = '' }) =>
    [
      `${number}. ${oneLine(why)}`,
      `Voids: ${oneLine(voids.join(', ')) || 'no checkpoint'}`,
      decision ? oneLine(listOf(`Decision: ${decision.kind}`, decision.text)) : clean(diff).trimEnd(),
    ].join('\n'),
  );
  return [
    ...section('Lease', indent(listOf(...lease))),
    ...section(
      'Phases',
      table(
        phases.map(({ name, gate, checkpoint }) => [
          name,
          gate,
          checkpoint ? `passed at ${short(checkpoint.commit)}` : '',
        ]),
      ),
    ),
    ...section(
      'Resolvers',
      table(
        budget.map(({ selection: { cli, model, effort }, used, of }) => [
          listOf(cli, model, effort),
          `${used} of ${of} calls used`,
        ]),
      ),
    ),
    ...section('Gate repair', indent([incident, artifact].filter(Boolean).join('\n'))),
    ...section('Proposals', indent(proposed.join('\n\n'))),
  ];
}

/** `awaited` are the siblings that it starts after. */
export function itemPage(pawl: string, item: Item, awaited: readonly Child[]): string {
  // A run's proposals have a section of their own.
  const reporter = item.run ? undefined : item.attempts.findLast(hasReported);
  const conversation = item.detail?.conversation.filter(({ text }) => text !== reporter?.report?.summary);
  return [
    paint('bold', oneLine(item.title)),
    headline(item),
    `\n${indent(facts(item))}`,
    ...section('Description', indent(clean(item.description).trimEnd())),
    ...section('Gaps', bullets(item.gaps.map(({ detail }) => detail))),
    ...section('Source', table(originOf(item.source))),
    ...section('Incident', item.incident ? incidentFacts(item.incident) : ''),
    ...section('Signal', item.signal ? indent(signalPage(item)) : ''),
    ...section('Acceptance', bullets(item.detail?.acceptance)),
    ...section('Conversation', bullets(conversation?.map(({ by, text }) => `${by}: ${text}`))),
    ...reportSection(reporter),
    ...section('Starts after', childTable(awaited)),
    ...section('Children', childTable(item.family?.children)),
    ...(item.run ? runSections(item.run) : []),
    ...section('Attempts', table(item.attempts.map(attemptRow))),
    ...section('Findings', bullets(item.detail?.findings)),
    ...section('Evidence', item.detail?.untrusted ? indent(frameUntrusted(item.detail.untrusted)) : ''),
    ...section('You can', actionLines(pawl, item.id, item.actions)),
  ].join('\n');
}
