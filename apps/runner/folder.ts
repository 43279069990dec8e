// An attempt's folder is all that the collector and the runner share, so either can die and the other carry on.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { layoutOf } from '../../adapters/config/home.ts';
import type { Identity } from '../../adapters/process/index.ts';
import { readJson } from './files.ts';

const files = {
  // The collector writes these.
  spec: 'spec.json',
  brief: 'brief.md',
  /** The runner's environment. It may hold git credentials, so the runner deletes it. */
  variables: 'variables.json',
  receipt: 'receipt.json',
  /** Once this exists, no runner that has yet to sign in will ask for the claim. */
  stop: 'stop',

  // The runner writes these.
  /** Each runner signs in here before it asks for the claim. One that is refused signs out. */
  runners: 'runners',
  /** Touched while the claim's holder lives. */
  heartbeat: 'heartbeat',
  /** The leader of the process group now at work. */
  group: 'group.json',
  /** The tree that the role was given, once setup is over. */
  start: 'start.json',
  /** The version of the gate that was laid over it. */
  version: 'version.json',
  log: 'log',
  /** What the runner itself printed. */
  output: 'runner.log',
  /** Written once: by the runner or, if there provably is none, by the collector. */
  report: 'report.json',
} as const;

export type Folder = Readonly<Record<keyof typeof files | 'attempt' | 'path' | 'workspace', string>>;

export const heartbeatMs = 15_000;

export const isAttemptId = (text: string): boolean => /^\w[\w.-]{0,149}$/.test(text);

export function folderOf(home: string, attempt: string): Folder {
  if (!isAttemptId(attempt)) throw new Error(`${JSON.stringify(attempt)} is not the id of an attempt`);
  const { attempts, workspaces } = layoutOf(home);
  const path = join(attempts, attempt);
  const paths = Object.entries(files).map(([name, file]) => [name, join(path, file)]);
  return { attempt, path, workspace: join(workspaces, attempt), ...Object.fromEntries(paths) } as Folder;
}

/** Every runner that holds the claim or may yet get it, dead ones included. */
export const signedIn = ({ runners }: Folder): Identity[] =>
  (existsSync(runners) ? readdirSync(runners) : [])
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson<Identity>(join(runners, name)) ?? []);
