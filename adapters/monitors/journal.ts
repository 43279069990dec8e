// Entries as `journalctl -o json` prints them.
import * as z from 'zod';
import { journalPriorities as priorities } from '../../core/signal/observation.ts';
import { exceptionIn, shapeOf } from './errors.ts';
import { numberedLines, parseJson, type Reading, type Report } from './report.ts';

export type Priority = (typeof priorities)[number];

/** Text, bytes where it is not printable, or null where it was too large. */
const single = z.union([z.string(), z.array(z.number()).transform((bytes) => Buffer.from(bytes).toString()), z.null()]);
const repeated = z.array(single).transform((values) => values.find((value) => value !== null) ?? null);
const field = z.union([single, repeated], { error: 'must be text, bytes, null or a list of those' }).optional();
const digits = field.pipe(z.string().regex(/^\d+$/, 'must be a whole number').transform(Number).nullish());

const entry = z
  .object({
    __CURSOR: field,
    __REALTIME_TIMESTAMP: digits,
    MESSAGE: field,
    MESSAGE_ID: field,
    PRIORITY: field,
    SYSLOG_IDENTIFIER: field,
    _SYSTEMD_UNIT: field,
    _SYSTEMD_USER_UNIT: field,
    UNIT: field,
    USER_UNIT: field,
    INVOCATION_ID: field,
    USER_INVOCATION_ID: field,
    EXIT_STATUS: field,
  })
  .refine((fields) => Object.keys(fields).length > 0, 'it has no field of a journal entry, such as MESSAGE');

type Entry = z.output<typeof entry>;

export const journalFields = Object.keys(entry.shape);

const UNIT_FAILED = 'd9b373ed55a64feb8242e02dbe79a49c';
const PROCESS_EXITED = '98e322203f7a4ed290d09fe03c09fe15';

/** Any program may write any priority. One that is missing or makes no sense counts as `info`. */
const priorityOf = ({ PRIORITY }: Entry): Priority => (PRIORITY && priorities[Number(PRIORITY)]) || 'info';

const atLeast = (priority: Priority, floor: Priority): boolean =>
  priorities.indexOf(priority) <= priorities.indexOf(floor);

/** The manager logs a failure below `err`, in two entries that share the run's id. An expected exit is `debug`. */
function failedUnit(found: Entry): string | null | undefined {
  const crashed =
    found.MESSAGE_ID === PROCESS_EXITED && found.EXIT_STATUS !== '0' && atLeast(priorityOf(found), 'notice');
  return crashed || found.MESSAGE_ID === UNIT_FAILED ? (found.USER_UNIT ?? found.UNIT) : null;
}

function reportOf(found: Entry, line: string, floor: Priority): Report | null {
  const microseconds = found.__REALTIME_TIMESTAMP;
  const common = {
    status: 'happened',
    occurrence: found.__CURSOR ?? line.trim(),
    happenedAt: microseconds ? Math.floor(microseconds / 1000) : null,
    message: found.MESSAGE ?? '(The journal left the message out.)',
  } as const;

  const failed = failedUnit(found);
  if (failed) {
    const occurrence = found.USER_INVOCATION_ID ?? found.INVOCATION_ID ?? common.occurrence;
    return { ...common, occurrence, key: `${failed} failed`, level: 'err', name: `${failed} failed` };
  }
  const level = priorityOf(found);
  if (!atLeast(level, floor)) return null;
  // A login's scope is numbered, and says less than the program's own name.
  const units = [found._SYSTEMD_USER_UNIT, found._SYSTEMD_UNIT].filter((unit) => !unit?.endsWith('.scope'));
  const source = units.find(Boolean) ?? found.SYSLOG_IDENTIFIER ?? 'journal';
  return {
    ...common,
    key: `${source} ${shapeOf(common.message)}`,
    level,
    name: exceptionIn(common.message) ?? source,
  };
}

/** One entry: where it is in the journal, and what it reports if it is at or above the floor. */
export function readEntry(
  line: string,
  floor: Priority,
  what: string,
): { cursor: string | null; report: Report | null } {
  const found = parseJson(entry, line, what);
  return { cursor: found.__CURSOR ?? null, report: reportOf(found, line, floor) };
}

export const readJournal = (body: string, floor: Priority): Reading => ({
  reports: numberedLines(body).flatMap(({ line, number }) => readEntry(line, floor, `Line ${number}`).report ?? []),
});
