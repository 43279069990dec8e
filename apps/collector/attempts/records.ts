// Reading what an attempt has left in its folder.
import { timingSafeEqual } from 'node:crypto';
import { createReadStream, existsSync, statSync, watch } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { readJson } from '../../runner/files.ts';
import { folderOf, isAttemptId, type Folder } from '../../runner/folder.ts';
import type { Spec } from '../../runner/spec.ts';
import { changedAt } from './look.ts';

export interface Holder {
  readonly item: string;
  readonly attempt: string;
}

export interface LogPart {
  /** The length of the whole log, in bytes. To follow a log, ask again from here. */
  readonly size: number;
  /** Where in the log the bytes begin. */
  readonly start: number;
  readonly bytes: Readable;
}

export type Brief = NonNullable<Spec['brief']> & { readonly text: string };

export function attemptOf(home: string, token: string): Holder | null {
  const attempt = token.slice(0, token.lastIndexOf('.'));
  const spec = isAttemptId(attempt) ? readJson<Spec>(folderOf(home, attempt).spec) : null;
  if (spec === null) return null;
  const [given, issued] = [Buffer.from(token), Buffer.from(spec.token)];
  return given.length === issued.length && timingSafeEqual(given, issued) ? { item: spec.order.item, attempt } : null;
}

export function readLog({ log }: Folder, offset: number, limit = Infinity): LogPart {
  const size = statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  const start = offset < 0 ? Math.max(0, size + offset) : offset;
  const end = Math.min(size, start + limit) - 1;
  return { size, start, bytes: start < size ? createReadStream(log, { start, end }) : Readable.from([]) };
}

/** The log as it is written, until the attempt has a report or `ended` says that it will write no more. */
export async function* followLog(folder: Folder, offset: number, ended: () => boolean): AsyncGenerator<Buffer> {
  if (!existsSync(folder.path)) return;
  let wake = (): void => {};
  const watcher = watch(folder.path, () => wake()).on('error', () => wake());
  // No file changes when the reader leaves, or when a runner dies unclaimed.
  const timer = setInterval(() => wake(), 1000);
  try {
    for (let from = offset, last = false; !last;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      last = existsSync(folder.report) || ended();
      const { size, bytes } = readLog(folder, from);
      yield* bytes;
      from = Math.max(from, size);
      if (!last) await changed;
    }
  } finally {
    watcher.close();
    clearInterval(timer);
  }
}

export async function readBrief(folder: Folder): Promise<Brief | null> {
  const provenance = readJson<Spec>(folder.spec)?.brief;
  return provenance ? { ...provenance, text: await readFile(folder.brief, 'utf8') } : null;
}

/** What a backup holds of an attempt: the text of each of these files that it has. */
export type Kept = Readonly<Record<'spec' | 'brief' | 'report', string | null>>;

export async function readKept(folder: Folder): Promise<Kept> {
  const textOf = async (file: string): Promise<string | null> => (existsSync(file) ? readFile(file, 'utf8') : null);
  const spec = readJson<Spec>(folder.spec);
  return {
    // The rest of a spec is a credential, and a config that may hold more.
    spec: spec && JSON.stringify({ order: spec.order, brief: spec.brief, limits: spec.limits }),
    brief: await textOf(folder.brief),
    report: await textOf(folder.report),
  };
}

export function lastActivity(folder: Folder): Activity {
  return { heartbeatAt: changedAt(folder.heartbeat), outputAt: changedAt(folder.log) };
}

/** Milliseconds since the epoch; null for never. */
export interface Activity {
  readonly heartbeatAt: number | null;
  readonly outputAt: number | null;
}
