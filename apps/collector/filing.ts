// Filing work. An item's id comes from its request's, so a repeat, a race or a retry after a crash meets the same stream.
import { createHash } from 'node:crypto';
import { BriefError, readAddition } from '../../adapters/agents/brief.ts';
import { unknownGates, type Config, type Plan } from '../../adapters/config/index.ts';
import type { AgentRole } from '../../core/attempt/index.ts';
import type { Sent, Stream } from '../../core/engine/index.ts';
import type { Snapshot } from '../../core/machine/index.ts';
import { run, type RunSnapshot } from '../../core/run/index.ts';
import { BRIEF_GAP, filingOf, launchOf, work } from '../../core/work/index.ts';
import type { Filing, Gap, Launch, WorkSnapshot } from '../../core/work/index.ts';
import type { Hub } from './hub.ts';
import { invalid, Problem, refused } from './problem.ts';

type Kind = Filing['kind'];

const prefixes: Record<Kind | 'run', string> = { run: 'run', incident: 'inc', intent: 'int', research: 'res' };

/** The roles that filing sets going. An intent starts nothing until it is told to. */
const startedRoles: Record<Kind, readonly AgentRole[]> = {
  incident: ['builder', 'reviewer', 'fixer'],
  intent: [],
  research: ['researcher'],
};

const LAUNCH_PATIENCE_MS = 30_000;

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const idFor = (kind: Kind | 'run', requestId: string): string =>
  `${prefixes[kind]}-${sha256(requestId).slice(0, 12)}`;

export interface Request {
  readonly kind: Kind;
  readonly actor: string;
  /** As parsed, so that the order of its keys does not count. */
  readonly body: { readonly requestId: string; readonly idea?: boolean };
  /** Checks the body against the config as it is now. It is not asked about a repeat. */
  complete(config: Config): Pick<Filing, 'title'> & Partial<Filing>;
}

export interface Filed<S extends Snapshot = WorkSnapshot> {
  readonly stream: Stream<S>;
  readonly repeat: boolean;
}

/** How a stream of some table is opened by a request. */
interface Opening<S extends Snapshot> {
  readonly kind: Kind | 'run';
  read(id: string): Promise<Stream<S> | null | undefined>;
  hashOf(snapshot: S): string | null;
  open(id: string, requestHash: string): Promise<Sent<Stream<S>>>;
}

async function fileOnce<S extends Snapshot>(body: Request['body'], opening: Opening<S>): Promise<Filed<S>> {
  const id = idFor(opening.kind, body.requestId);
  const requestHash = sha256(JSON.stringify(body));

  function repeated(stream: Stream<S>): Filed<S> {
    if (opening.hashOf(stream.snapshot) === requestHash) return { stream, repeat: true };
    throw new Problem(409, 'request-conflict', `That requestId filed ${id}, with another body.`, { id });
  }

  const earlier = await opening.read(id);
  if (earlier) return repeated(earlier);

  const sent = await opening.open(id, requestHash);
  if (sent.ok) return { stream: sent.stream, repeat: false };
  if (sent.stream.revision > 0) return repeated(sent.stream);
  throw refused(sent);
}

export const file = ({ engine, settings }: Hub, { kind, actor, body, complete }: Request): Promise<Filed> =>
  fileOnce<WorkSnapshot>(body, {
    kind,
    read: (id) => engine.read(work, id),
    hashOf: ({ context }) => context.filing.requestHash,
    async open(id, requestHash) {
      const config = settings.fresh();
      const source = { kind: actor, ref: null, details: {} };
      const filing = filingOf({ ...complete(config), kind, source, requestHash });
      const gaps = await gapsIn(config, kind);
      return engine.send(work, id, { type: 'file', id, filing, gaps, idea: body.idea ?? false }, { actor });
    },
  });

export const fileRun = (
  { engine, settings }: Hub,
  actor: string,
  body: Plan & Request['body'],
): Promise<Filed<RunSnapshot>> =>
  fileOnce<RunSnapshot>(body, {
    kind: 'run',
    read: (id) => engine.read(run, id),
    hashOf: ({ context }) => context.requestHash,
    open(id, requestHash) {
      const { title, phases } = body;
      const faults = unknownGates(settings.fresh().gates, phases);
      if (faults.length > 0) throw invalid(faults);
      return engine.send(run, id, { type: 'submit', id, title, requestHash, phases }, { actor });
    },
  });

/** Throws a `BriefError` if the owner's additions to a brief that this kind of work needs cannot be read. */
export async function readAdditions({ briefs }: Config, kind: Kind): Promise<void> {
  await Promise.all(startedRoles[kind].flatMap((role) => briefs[role] ?? []).map(readAddition));
}

async function gapsIn(config: Config, kind: Kind): Promise<Gap[]> {
  try {
    await readAdditions(config, kind);
    return [];
  } catch (error) {
    if (!(error instanceof BriefError)) throw error;
    return [{ name: BRIEF_GAP, detail: error.message }];
  }
}

export interface Launched {
  readonly stream: Stream<WorkSnapshot>;
  readonly launch: Launch;
}

/** Waits until the first launch is admitted, refused or put in line. One that takes too long counts as in line. */
export async function awaitLaunch({ engine, closing }: Hub, id: string): Promise<Launched> {
  let wake = (): void => {};
  let outOfTime = closing.aborted;
  const giveUp = (): void => {
    outOfTime = true;
    wake();
  };
  const timer = setTimeout(giveUp, LAUNCH_PATIENCE_MS);
  closing.addEventListener('abort', giveUp);
  const unsubscribe = engine.subscribe(({ stream }) => stream.id === id && wake());
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const stream = (await engine.read(work, id))!;
      const launch = launchOf(stream.snapshot);
      if (launch || outOfTime) return { stream, launch: launch ?? { state: 'queued', dispatchId: null } };
      await changed;
    }
  } finally {
    clearTimeout(timer);
    closing.removeEventListener('abort', giveUp);
    unsubscribe();
  }
}
