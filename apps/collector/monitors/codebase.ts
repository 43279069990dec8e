// What intake knows of the repository: which files it has, and which of them the last release changed.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fetchTip, filesAt, filesChanged } from '../../../adapters/git/index.ts';
import { repositoryOf, unknownRepository, type Repository } from '../../../adapters/monitors/index.ts';
import { DESK, type Desk } from '../../../core/desk/index.ts';
import type { Escape, Observation } from '../../../core/signal/index.ts';
import { MINUTE_MS } from '../../../core/time.ts';
import { cloneOf } from '../../runner/ending.ts';
import { jot, readJson } from '../../runner/files.ts';
import type { Running } from '../hub.ts';
import { readDesk } from '../tables/desk.ts';

export interface Codebase {
  readonly repository: Repository;
  escapeIn(first: Observation): Escape | null;
}

interface Release {
  readonly commit: string;
  readonly before: string | null;
  /** What happened earlier than this cannot be its doing. */
  readonly notBefore: number;
}

const FRESH_MS = 10 * MINUTE_MS;
/** An alert is never held up for longer by a slow remote. */
const PATIENCE_MS = 15_000;

const unknown: Codebase = { repository: unknownRepository, escapeIn: () => null };

/** Gives the way to ask. It waits for git only at first and after a release; otherwise it refreshes behind the answer. */
export function openCodebase(hub: Running): () => Promise<Codebase> {
  const { settings, closing } = hub;
  const releaseFile = join(settings.current().home, 'release.json');
  let latest = unknown;
  let ready: Promise<unknown> | null = null;
  let reading: Promise<void> = Promise.resolve();
  let readAt = 0;
  hub.defer(() => reading);

  hub.engine.subscribe(({ stream, before: { context } }) => {
    if (stream.id !== DESK) return;
    const [before, commit] = [context, stream.snapshot.context].map((desk) => (desk as Desk).lastVerified);
    if (commit === before) return;
    jot(releaseFile, { commit, before, notBefore: Date.now() - (settings.current().deploy?.settle ?? 0) });
    ready = null;
  });

  async function lastRelease(): Promise<Release | null> {
    const commit = (await readDesk(hub)).snapshot.context.lastVerified;
    const noted = readJson<Release>(releaseFile);
    return commit === null ? null : noted?.commit === commit ? noted : { commit, before: null, notBefore: 0 };
  }

  async function read(): Promise<void> {
    const clone = { ...cloneOf(settings.current()), signal: closing };
    const repository = repositoryOf(await filesAt(clone, await fetchTip(clone)));
    const release = await lastRelease();
    const changed = new Set(release ? await filesChanged(clone, release.before, release.commit) : []);
    latest = {
      repository,
      escapeIn({ frames, happenedAt }) {
        const file = frames.find((frame) => changed.has(frame.file))?.file;
        return release && file && happenedAt >= release.notBefore ? { commit: release.commit, file } : null;
      },
    };
  }

  function refresh(): Promise<void> {
    readAt = Date.now();
    reading = reading.then(read).catch((error) => {
      if (!closing.aborted) hub.report(error, "listing the repository's files");
    });
    return reading;
  }

  return async () => {
    ready ??= Promise.race([refresh(), sleep(PATIENCE_MS, null, { ref: false })]);
    if (Date.now() - readAt > FRESH_MS) void refresh();
    await ready;
    return latest;
  };
}
