// What production says about itself: which commit is live, and whether it is well.
import { ask, type Probe, type Reply, type Surroundings } from './ask.ts';

export type { Probe, Surroundings };

export interface Revision {
  /** False if the probe failed, so that nothing is known. */
  readonly answered: boolean;
  /** A whole hash in lower case, or null. */
  readonly live: string | null;
  readonly detail: string;
}

export interface Health {
  readonly healthy: boolean;
  readonly detail: string;
}

const MAX_QUOTE_CHARS = 2000;

const isHash = (line: string): boolean => /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(line);

/** Secrets are hidden before the text is cut, so that no part of one is left. */
function quoting(sentence: string, { stdout, stderr }: Reply, { redact }: Surroundings): string {
  const parts = [stdout, stderr].map((text) => redact(text).trim().slice(0, MAX_QUOTE_CHARS));
  return [sentence, ...parts].filter(Boolean).join('\n');
}

/** The hash is the last line that is not blank, so a banner may come before it. */
export async function readRevision(probe: Probe, around: Surroundings): Promise<Revision> {
  const reply = await ask(probe, around);
  const none = (answered: boolean, what: string): Revision => ({
    answered,
    live: null,
    detail: quoting(`The revision probe ${what}.`, reply, around),
  });
  if (reply.failure) return none(false, reply.failure);
  if (reply.truncated) return none(false, 'printed over 64 KiB, not a commit hash');

  const lines = reply.stdout.split(/[\r\n]/).flatMap((line) => line.trim().toLowerCase() || []);
  const last = lines.at(-1);
  if (last === undefined) return none(true, 'printed nothing');
  if (new Set(lines.filter(isHash)).size > 1) return none(true, 'printed more than one commit hash');
  if (isHash(last)) return { answered: true, live: last, detail: around.redact(`The live system reports ${last}.`) };
  if (/^[0-9a-f]{4,39}$/.test(last)) return none(true, 'printed a shortened hash. Only the whole hash is a match');
  return none(true, 'must print the whole commit hash on a line of its own, and did not');
}

export async function checkHealth(probe: Probe, around: Surroundings): Promise<Health> {
  const reply = await ask(probe, around);
  if (reply.failure === null) return { healthy: true, detail: 'The health check passed.' };
  return { healthy: false, detail: quoting(`The health check ${reply.failure}.`, reply, around) };
}
