// The part of a config that must be the same on every seat, since any seat may judge an event or carry out a step.
import { createHash } from 'node:crypto';
import { basename, isAbsolute } from 'node:path';
import type { Config } from '../../../adapters/config/index.ts';

/** A digest for each key. */
export type Terms = Readonly<Record<string, string>>;

/** These say where things are on one machine, or how it is run. */
const OWN = new Set('file elsewhere repo home listen hosts store launcher retention harnesses'.split(' '));
const OWN_WITHIN = new Set(['home', 'env', 'envFile']);

/** The same file has other paths on another machine. */
const portable = (key: string, value: unknown): unknown =>
  OWN_WITHIN.has(key) ? undefined : typeof value === 'string' && isAbsolute(value) ? basename(value) : value;

const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value, portable)).digest('hex').slice(0, 16);

export const termsOf = (config: Config): Terms =>
  Object.fromEntries(
    Object.entries(config).flatMap(([key, value]) =>
      OWN.has(key) || value === undefined ? [] : [[key, digestOf(value)]],
    ),
  );

export const differences = (ours: Terms, theirs: Terms): string[] =>
  Object.keys({ ...ours, ...theirs })
    .filter((key) => ours[key] !== theirs[key])
    .toSorted();
