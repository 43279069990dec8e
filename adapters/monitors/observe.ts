// The one way from a report to something that may be stored.
import { createHash, createHmac } from 'node:crypto';
import type { Observation } from '../../core/signal/observation.ts';
import { oneLine, stripControls } from '../../core/untrusted.ts';
import { framesIn } from './errors.ts';
import type { Report } from './report.ts';
import { componentOf, type Components, type Repository } from './repository.ts';
import { bounded, scrub } from './scrub.ts';

export interface Lens {
  readonly monitor: string;
  /** The owner's meanings for level words, on top of the usual ones. */
  readonly severities: Readonly<Record<string, number>>;
  readonly repository: Repository;
  readonly components: Components;
  /** Hides the secrets that Pawl knows by value. */
  readonly redact: (text: string) => string;
  /** Keys the digest of a user, who could otherwise be found by trying addresses. */
  readonly userKey: string;
  readonly probe: string | null;
  readonly now: number;
}

export interface Sighting {
  readonly fingerprint: string;
  readonly occurrence: string;
  readonly status: Report['status'];
  readonly observation: Observation;
}

const wordsBySeverity = [
  ['trace', 'debug', 'info', 'informational', 'notice', 'none', 'low', 'p4', 'p5'],
  ['warn', 'warning', 'minor', 'medium', 'p3'],
  ['err', 'error', 'major', 'high', 'p2'],
  ['crit', 'critical', 'fatal', 'alert', 'emerg', 'emergency', 'page', 'p0', 'p1'],
];

function severityOf(level: string, own: Lens['severities']): number {
  if (Object.hasOwn(own, level)) return own[level]!;
  return wordsBySeverity.findIndex((words) => words.includes(level)) + 1 || 2;
}

export const digest = (text: string | Uint8Array): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 16);

/** A monitor's own id is kept, so that people can find it there. Any other key may hold anything, and is digested. */
const fingerprintOf = (monitor: string, key: string): string =>
  `${monitor}.${/^(?:[\da-f]{16}|\d{1,12})$/.test(key) ? key : digest(key)}`;

/** As a release, it is no IP address. */
const FOUR_PART_VERSION = /^(?:[\w.-]{1,30}@)?\d{1,5}(?:\.\d{1,5}){3}$/;

const cut = (text: string, length: number): string =>
  (text.length <= length ? text : `${text.slice(0, length - 1)}…`).toWellFormed();

export function observe(report: Report, lens: Lens): Sighting {
  // Text is cut last, so that no part of a secret is left.
  const safe = (text: string): string => scrub(lens.redact(stripControls(bounded(text))));
  const label = (text: string, length: number): string => cut(oneLine(safe(text)), length);

  const frames = (report.frames ?? framesIn(report.message))
    .flatMap((frame) => {
      const file = lens.repository.locate(frame);
      return file === null ? [] : { ...frame, file };
    })
    .slice(0, 10)
    // A path is the repository's own, and must stay whole to be matched with what a release changed.
    .map(({ file, line, function: name }) => ({
      file: cut(oneLine(file), 500),
      line,
      function: name && label(name, 200),
    }));
  const component = frames[0] && componentOf(frames[0].file, lens.components);
  const level = label(report.level, 50).toLowerCase();
  const { release } = report;

  return {
    fingerprint: fingerprintOf(lens.monitor, report.key),
    occurrence: digest(report.occurrence),
    status: report.status,
    observation: {
      // A clock that runs ahead must not date an error after a deploy that is yet to come.
      happenedAt: Math.min(report.happenedAt ?? lens.now, lens.now),
      level,
      severity: severityOf(level, lens.severities),
      name: label(report.name, 200),
      message: cut(safe(report.message).trim(), 2_000),
      release: release ? (FOUR_PART_VERSION.test(release) ? release : label(release, 200)) : null,
      user: report.user ? createHmac('sha256', lens.userKey).update(report.user).digest('hex').slice(0, 16) : null,
      frames,
      component: component ? cut(component, 200) : null,
      tally: report.tally ?? null,
      probe: lens.probe,
    },
  };
}
