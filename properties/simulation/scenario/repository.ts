// A branch that other people push to as well.
import type { Change } from '../../../core/attempt/index.ts';
import type { ReleaseFact, ReleaseOrders } from '../../../core/work/release.ts';
import type { Part, Simulation } from '../index.ts';

export class Repository implements Part {
  readonly #parents = new Map<string, string | null>();
  /** The commits that a reviewer really did approve, whatever any table believes. */
  readonly approved = new Set<string>();
  tip = this.commitOn(null);
  readonly #sim: Simulation;

  constructor(sim: Simulation) {
    this.#sim = sim;
  }

  commitOn(parent: string | null): string {
    const hash = `c${this.#parents.size}`.padEnd(40, 'f');
    this.#parents.set(hash, parent);
    return hash;
  }

  contains(head: string | null, commit: string): boolean {
    return head !== null && (head === commit || this.contains(this.#parents.get(head)!, commit));
  }

  stir(): void {
    if (this.#sim.fault('outside push', 0.1)) this.tip = this.commitOn(this.tip);
  }

  integrate({ ticket, ...change }: ReleaseOrders['integrate']): ReleaseFact {
    if (change.base === this.tip || this.contains(this.tip, change.commit))
      return { type: 'integrated', ticket, ...change };
    if (this.#sim.fault('conflict', 0.15)) return { type: 'conflicted', ticket, detail: 'Both changed one line.' };
    return { type: 'integrated', ticket, ...this.#rebased() };
  }

  push({ ticket, commit }: ReleaseOrders['push']): ReleaseFact {
    if (!this.approved.has(commit)) this.#sim.breach('rejected-never-deploys', `${commit} is pushed unapproved.`);
    this.stir();
    if (this.#sim.fault('refused push', 0.1)) return { type: 'publish-failed', ticket, detail: 'A hook refused it.' };
    if (this.#parents.get(commit) === this.tip) this.tip = commit;
    return this.contains(this.tip, commit) ? { type: 'landed', ticket, commit } : { type: 'branch-moved', ticket };
  }

  #rebased(): Change {
    const base = this.tip;
    return { base, commit: this.#sim.fault('change made by someone else', 0.05) ? base : this.commitOn(base) };
  }
}
