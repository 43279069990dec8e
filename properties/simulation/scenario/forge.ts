// Pull requests, which people merge, close, push to and object to while Pawl is not looking.
import { work, type Work, type WorkInput } from '../../../core/work/index.ts';
import { differs, followsPull } from '../../../core/work/pull/guards.ts';
import type { Proposal, PullFact } from '../../../core/work/pull/protocol.ts';
import type { Part, Simulation } from '../index.ts';
import type { Repository } from './repository.ts';

interface Pull {
  readonly number: number;
  base: string;
  head: string;
  /** Somebody else pushed the head. */
  foreign: boolean;
  open: boolean;
  objection: string | null;
  /** `twin` is the head, if the merged commit has its tree. */
  merge?: { readonly base: string; readonly commit: string; readonly twin: string | null };
}

type Order = Proposal & { readonly ticket: number };
type Place = Omit<PullFact<'proposed'>, 'type'>;

export class Forge implements Part {
  /** Each item's latest. */
  readonly #pulls = new Map<string, Pull>();
  readonly #sim: Simulation;
  readonly #repository: Repository;

  constructor(sim: Simulation, repository: Repository) {
    this.#sim = sim;
    this.#repository = repository;
  }

  propose(order: Order): WorkInput {
    return { type: 'proposed', ...this.#show(order) };
  }

  merge(order: Order): WorkInput {
    const { ticket, item, known, base, commit } = order;
    const place = known?.head === commit ? { ticket, url: '', ...known } : this.#show(order);
    const pull = this.#pulls.get(item)!;
    if (known === null) return { type: 'merge-deferred', ...place };
    const mergeable = pull.open && pull.head === commit && pull.objection === null;
    if (mergeable && base === this.#repository.tip && !this.#sim.fault('slow checks', 0.2)) this.#merge(pull);
    if (pull.merge) return this.#merged(pull, commit);
    if (this.#repository.contains(this.#repository.tip, commit)) return { type: 'landed', ticket, commit };
    const moved = base !== this.#repository.tip && known.head === commit;
    return moved ? { type: 'branch-moved', ticket } : { type: 'merge-deferred', ...place };
  }

  stir(): void {
    const sim = this.#sim;
    for (const pull of [...this.#pulls.values()].filter(({ open }) => open)) {
      if (sim.fault('merge by a person', 0.05)) this.#merge(pull);
      else if (sim.fault('closed pull request', 0.03)) pull.open = false;
      else if (sim.fault('requested changes', 0.05)) pull.objection = 'Not like this.';
      else if (sim.fault('push to a pull request', 0.03)) {
        Object.assign(pull, { head: this.#repository.commitOn(pull.base), foreign: true });
      }
    }
    this.#poll();
  }

  nudge(): void {
    for (const pull of this.#pulls.values()) pull.objection = null;
    this.#poll();
  }

  #show({ ticket, item, known, base, commit }: Order): Place {
    if (!this.#repository.approved.has(commit)) {
      this.#sim.breach('rejected-never-deploys', `${commit} is proposed unapproved.`);
    }
    const last = this.#pulls.get(item);
    const isOver = last?.merge && last.number !== known?.number && last.head !== commit;
    const number = !last || isOver ? (last?.number ?? 0) + 1 : last.number;
    const place = { ticket, number, url: '' };
    if (last?.number === number && (last.merge || (last.foreign && last.head !== known?.head))) {
      last.open = !last.merge;
      return { ...place, head: known?.head ?? commit };
    }
    this.#pulls.set(item, { number, base, head: commit, foreign: false, open: true, objection: null });
    return { ...place, head: commit };
  }

  #merge(pull: Pull): void {
    const repository = this.#repository;
    const base = repository.tip;
    repository.tip = repository.commitOn(base);
    pull.open = false;
    pull.merge = { base, commit: repository.tip, twin: pull.base === base ? pull.head : null };
  }

  #merged({ number, merge }: Pull, own: string | undefined): WorkInput {
    const { base, commit, twin } = merge!;
    const { approved } = this.#repository;
    if (twin !== null && approved.has(twin)) approved.add(commit);
    return { type: 'merged', number, base, commit, sameTreeAs: twin === own ? twin : null };
  }

  #news({ id, pull: record, change }: Work): WorkInput | null {
    const pull = this.#pulls.get(id)!;
    if (pull.merge) return this.#merged(pull, change?.commit);
    const { open, objection } = pull;
    const seen = {
      status: open ? 'open' : 'closed',
      ci: 'none',
      ready: open && objection === null,
      objection,
    } as const;
    const pushed = open && pull.head !== record!.head;
    const tip = pushed ? { head: pull.head, base: pull.base } : { head: record!.head, base: null };
    return pushed || differs(record!, seen) ? { type: 'pull-seen', ticket: record!.ticket, ...seen, ...tip } : null;
  }

  #poll(): void {
    const sim = this.#sim;
    for (const { id, revision, snapshot } of sim.streams(work)) {
      const news = followsPull(snapshot.context) && this.#news(snapshot.context);
      if (news) sim.spawn(() => sim.send(work, id, news, { actor: 'system', revision }));
    }
  }
}
