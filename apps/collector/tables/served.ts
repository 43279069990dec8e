import type { Hosted, Stream } from '../../../core/engine/index.ts';
import type { Item, Viewer } from '../../../core/item/index.ts';
import type { Input, Snapshot } from '../../../core/machine/index.ts';

/** A table, as the collector runs it and shows it. */
export interface Served<S extends Snapshot = Snapshot> {
  readonly hosted: Hosted;
  /** A table that has a view has its streams under `/items`. */
  view?(snapshot: S, revision: number, viewer: Viewer): Item;
  /** Its revision moves all the time, so only a change of state makes one too old to act on. */
  readonly restless?: true;
  /** Checks and completes an action's input against what only the edge can see. It throws to refuse. */
  vet?(input: Input, stream: Stream<S>): Promise<Input>;
}
