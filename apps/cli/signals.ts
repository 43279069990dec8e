// Signals, and the incidents made of them, as text. Whatever production wrote comes last, inside a frame.
import type { Item } from '../../core/item/index.ts';
import type { Observation } from '../../core/signal/index.ts';
import { occurrenceText } from '../../core/signal/words.ts';
import { frameUntrusted } from '../../core/untrusted.ts';
import { columns, indent, oneLine, paint } from './terminal.ts';

const timeOf = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '');

const factTable = (rows: readonly (readonly [string, string | false | null | undefined])[]): string =>
  indent(columns(rows.flatMap(([label, value]) => (value ? [[paint('dim', label), oneLine(value)]] : []))));

export const occurrence = (seen: Observation): string =>
  frameUntrusted(`${timeOf(seen.happenedAt)}  ${occurrenceText(seen)}`);

export function signalPage({ id, count, signal }: Item): string {
  const { fingerprint, severity, users, usersExact, lastDay, firstSeen, lastSeen, incident, ignored, escape, latest } =
    signal!;
  const facts = factTable([
    ['Severity', String(severity)],
    ['Count', `${count} in all, ${lastDay.count} in 24 hours`],
    ['Users', users > 0 && `${usersExact ? '' : 'at least '}${users} in all, ${lastDay.users} in 24 hours`],
    ['Seen', `first ${timeOf(firstSeen)}, last ${timeOf(lastSeen)}`],
    ['Incident', incident],
    ['Ignored', ignored && `by the ${ignored.by}: ${ignored.reason}`],
    ['Suspected escape', escape && `the release of ${escape.commit.slice(0, 10)} changed ${escape.file}`],
  ]);
  return [
    `${paint('bold', oneLine(fingerprint))}  ${paint('dim', id)}`,
    facts,
    ...latest.map((seen) => indent(occurrence(seen))),
  ].join('\n');
}

export function incidentFacts({
  stage,
  severity,
  scope,
  signals,
  question,
  decision,
}: NonNullable<Item['incident']>): string {
  return factTable([
    ['Stage', stage],
    ['Severity', `${severity} (${scope})`],
    ['Decision', decision && `by ${decision.by} for ${decision.scope} at ${timeOf(decision.at)}. ${decision.reason}`],
    ['Question', question],
    ['Signals', signals.join(' ')],
  ]);
}
