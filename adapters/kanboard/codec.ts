// Everything that Pawl writes into Kanboard's metadata, and the only code that knows a key.
// On PostgreSQL and MariaDB a key holds 50 characters and a value 255.
import { createHash } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import { type Entry, type Listing, type Pending, StoreError, type Stream } from '../../core/engine/store.ts';
import type { Metadata } from './api.ts';
import { storable } from './rpc.ts';

/** Raise it with any change to a key, or to how a field is worked out: stored fields are checked against today's. */
export const VERSION = '1';
const VALUE_LENGTH = 255;
const PREFIX = 'pawl_';

export const keys = { version: 'pawl_version', id: 'pawl_id', lease: 'pawl_lease' } as const;

/** The facts of an item, by name, for people and scripts to read. What is not known yet is an empty string. */
export type Fields = Readonly<Record<string, string>>;

/** All of a stream but its history. */
export interface Kept {
  readonly stream: Stream;
  readonly outbox: readonly Pending[];
  readonly dueAt: number | null;
  readonly listing: Listing | null;
  /** Its place in the lists. */
  readonly order: number;
}

const keyOf = (field: string): string => PREFIX + field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

/** A field is a copy, so one that is too long may be cut. */
function fit(value: string): string {
  const characters = Array.from(storable(value.slice(0, 2 * VALUE_LENGTH + 2)));
  return characters.length > VALUE_LENGTH ? `${characters.slice(0, VALUE_LENGTH - 1).join('')}…` : characters.join('');
}

const versioned = (fields: Fields): [string, string][] => Object.entries({ version: VERSION, ...fields });

/** Leaves out the fields named in `except`. */
export const encodeFields = (fields: Fields, except: readonly string[] = []): Metadata =>
  Object.fromEntries(
    versioned(fields)
      .filter(([field]) => !except.includes(field))
      .map(([field, value]) => [keyOf(field), fit(value)]),
  );

export const readField = (metadata: Metadata, field: string): string | undefined => metadata[keyOf(field)];

export interface Gaps {
  readonly missing: readonly string[];
  /** Present, but not what Pawl wrote. */
  readonly altered: readonly string[];
}

export function gapsIn(metadata: Metadata, fields: Fields): Gaps {
  const wrong = versioned(fields)
    .filter(([field, value]) => readField(metadata, field) !== fit(value))
    .map(([field]) => field);
  return {
    missing: wrong.filter((field) => readField(metadata, field) === undefined),
    altered: wrong.filter((field) => readField(metadata, field) !== undefined),
  };
}

export function assertReadable(version: string | undefined): void {
  if (!(Number(version) > Number(VERSION))) return;
  const message = `The Kanboard project has version ${version}, and this Pawl reads up to ${VERSION}. Upgrade Pawl.`;
  throw new StoreError('store-too-new', message);
}

/** Where one stream's values lie among the keys of a task or project. */
export class Shelf {
  /** A task holds one stream. */
  static readonly onTask = new Shelf(PREFIX);
  readonly #prefix: string;

  /** Streams that have no card share the project's metadata. */
  static inProject(id: string): Shelf {
    return new Shelf(`${PREFIX}${createHash('sha256').update(id).digest('hex').slice(0, 20)}_`);
  }

  static allInProject(metadata: Metadata): Shelf[] {
    const prefixes = Object.keys(metadata).flatMap((key) => /^pawl_[\da-f]{20}_/.exec(key) ?? []);
    return [...new Set(prefixes)].map((prefix) => new Shelf(prefix));
  }

  private constructor(prefix: string) {
    this.#prefix = prefix;
  }

  /** Null takes back a first commit that failed. */
  encodeRecord(kept: Kept | null): Metadata {
    return pack(`${this.#prefix}record`, kept);
  }

  encodeEntry(entry: Entry): Metadata {
    return pack(`${this.#prefix}event_${entry.revision}`, entry);
  }

  /** Undefined if any part is missing or altered. */
  record(metadata: Metadata): Kept | null | undefined {
    return unpack(metadata, `${this.#prefix}record`);
  }

  entry(metadata: Metadata, revision: number): Entry | undefined {
    return unpack(metadata, `${this.#prefix}event_${revision}`);
  }

  /** The latest revision of which any part of an entry is left, or 0. */
  lastRevision(metadata: Metadata): number {
    const pattern = new RegExp(`^${this.#prefix}event_(\\d{1,6})_`);
    return Object.keys(metadata).reduce((last, key) => Math.max(last, Number(pattern.exec(key)?.[1] ?? 0)), 0);
  }
}

/**
 * Spreads a value over numbered keys, as JSON in zlib in base64, which every database keeps and which has a checksum.
 * The first part that is not full is the last, so parts left over from a longer value do no harm.
 */
function pack(name: string, value: unknown): Metadata {
  const text = deflateSync(JSON.stringify(value)).toString('base64');
  const parts = Array.from({ length: Math.floor(text.length / VALUE_LENGTH) + 1 }, (_, part) => [
    `${name}_${part}`,
    text.slice(part * VALUE_LENGTH, (part + 1) * VALUE_LENGTH),
  ]);
  return Object.fromEntries(parts) as Metadata;
}

function unpack<Value>(metadata: Metadata, name: string): Value | undefined {
  const parts: (string | undefined)[] = [];
  do parts.push(metadata[`${name}_${parts.length}`]);
  while (parts.at(-1)?.length === VALUE_LENGTH);
  try {
    return JSON.parse(inflateSync(Buffer.from(parts.join(''), 'base64')).toString()) as Value;
  } catch {
    return undefined;
  }
}
