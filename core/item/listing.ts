/** What lists and searches know of a stream. */
export interface Listing {
  readonly kind: string;
  readonly open: boolean;
  readonly attention: boolean;
  readonly archived: boolean;
  readonly parent: string | null;
  readonly createdAt: number;
  /** What `q` searches. It seldom changes. */
  readonly text: string;
}
