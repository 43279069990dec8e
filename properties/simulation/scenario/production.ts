// A live system that may ignore a deploy, fall ill, or not answer.
import type { ReleaseFact, ReleaseOrders } from '../../../core/work/release.ts';
import type { Simulation } from '../index.ts';
import type { Repository } from './repository.ts';

export class Production {
  readonly everLive = new Set<string>();
  #live: string | null = null;
  readonly #sim: Simulation;
  readonly #repository: Repository;

  constructor(sim: Simulation, repository: Repository) {
    this.#sim = sim;
    this.#repository = repository;
    if (sim.chance.odds(0.7)) this.#goLive(repository.tip);
  }

  deploy(commit: string): void {
    const { approved, tip } = this.#repository;
    if (!this.everLive.has(commit) && !(approved.has(commit) && this.#repository.contains(tip, commit))) {
      this.#sim.breach('live-equals-reviewed', `${commit} is deployed, but was not both approved and landed.`);
    }
    if (!this.#sim.fault('deploy without effect', 0.1)) this.#goLive(commit);
  }

  survey({ ticket, commit, lastVerified }: ReleaseOrders['survey']): ReleaseFact {
    const live = this.#sim.fault('silent probe', 0.1) ? null : this.#live;
    const behind = lastVerified !== null && !this.#repository.contains(commit, lastVerified);
    return { type: 'surveyed', ticket, live, included: this.#repository.contains(live, commit), behind };
  }

  verify({ ticket, commit, orLater }: ReleaseOrders['verify']): ReleaseFact {
    // Here landing sets off a deploy of the tip that is none of Pawl's doing.
    if (orLater && !this.#sim.fault('deploy without effect', 0.1)) this.#goLive(this.#repository.tip);
    const answered = !this.#sim.fault('silent probe', 0.1);
    const live = answered ? this.#live : null;
    const included = orLater ? this.#repository.contains(live, commit) : live === commit;
    const healthy = included ? !this.#sim.fault('unhealthy', 0.15) : null;
    return { type: 'verified', ticket, answered, live, healthy, detail: 'Probed.', ...(orLater && { included }) };
  }

  #goLive(commit: string): void {
    this.#live = commit;
    this.everLive.add(commit);
  }
}
