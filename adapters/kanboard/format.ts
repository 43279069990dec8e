import type { Entry, Listing, Stream } from '../../core/engine/store.ts';
import type { Card } from './kanboard.ts';

export interface Listed {
  readonly stream: Stream;
  readonly listing: Listing | null;
}

/** What is left of an item whose record cannot be read. */
export interface Remains {
  readonly id: string;
  readonly revision: number;
  readonly first: Entry | undefined;
  readonly title: string;
  readonly description: string;
  readonly createdAt: number;
  readonly field: (name: string) => string | undefined;
}

/** What the store must know of the tables whose streams it keeps. */
export interface CardFormat {
  /** Null for a stream that has no card. */
  cardOf(stream: Stream): Card | null;
  /** The fields that are left as they are in Kanboard, until they are repaired. */
  gapsOf(stream: Stream): readonly string[];
  withGaps(found: Listed, gaps: readonly string[]): Listed;
  salvage(remains: Remains): Listed;
}
