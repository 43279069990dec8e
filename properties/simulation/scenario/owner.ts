// In the storm the owner files work, presses anything on offer and edits the policy. Afterwards they only help.
import type { Selection } from '../../../core/attempt/index.ts';
import { desk, DESK } from '../../../core/desk/index.ts';
import type { Stream } from '../../../core/engine/index.ts';
import { isTerminal } from '../../../core/machine/index.ts';
import { defaultPolicy, type Policy } from '../../../core/policy.ts';
import { ladder, withLadder } from '../../../core/trust/index.ts';
import { BRIEF_GAP, filingOf, priorities, work, type WorkSnapshot } from '../../../core/work/index.ts';
import { needsPerson, preferredActions } from '../../../core/work/needs.ts';
import { rungs } from '../../rules/worlds/monitored.ts';
import type { Chance, Part, Simulation } from '../index.ts';

/** Work must be able to end without these: they give up on it, or go round in a circle. */
const unhelpful = new Set(['cancel', 'discard', 'resolve', 'diagnose', 'refine', 'create-intent']);

const account = (name: string): Selection => ({ ...defaultPolicy.roles.builder, account: name });

const somePolicy = (chance: Chance): Policy => ({
  ...defaultPolicy,
  slots: chance.between(1, 3),
  repairs: chance.between(0, 2),
  hasChecks: chance.odds(0.5),
  land: chance.odds(0.25) ? 'pull-request' : 'push',
  release: chance.pick(['deploy', 'deploy', 'deploy', 'deploy', 'merge', 'none']),
  ...rungs(chance.pick([1, 2, 3]), chance.pick([1, 2, 3, 3]), chance.pick([1, 2])),
  fixes: { ...defaultPolicy.fixes, perDay: chance.between(1, 3) },
  watch: { shortestMs: 60_000, longestMs: 120_000 },
  remedies: ['restart'],
  roles: { builder: account('first'), ...(chance.odds(0.5) && { reviewer: account('second') }) },
  escalation: chance.odds(0.3) ? [account('second')] : [],
  gates: ['unit'],
  resolvers: [{ selection: account('second'), calls: chance.between(1, 2) }],
  budget: { attempts: chance.odds(0.15) ? 4 : null, tokens: chance.odds(0.15) ? 5_000 : null },
});

/** Which items may use those beyond `slots` is for the rules to judge. */
const slotsOf = ({ slots, fixes }: Policy): number => slots + fixes.slots;

export class Owner implements Part {
  /** Lowering the slots stops nothing that is at work. */
  mostSlots: number;
  #policy: Policy;
  #filed = 0;
  readonly #toFile: number;
  /** Requests that have had no answer yet. */
  #waiting = 0;
  readonly #sim: Simulation;

  constructor(sim: Simulation) {
    this.#sim = sim;
    this.#policy = somePolicy(sim.chance);
    this.mostSlots = slotsOf(this.#policy);
    this.#toFile = sim.chance.between(1, 3);
  }

  policy(): Policy {
    return withLadder(this.#policy, (this.#sim.streams(ladder)[0]?.snapshot ?? ladder.initial).context);
  }

  stir(): void {
    const sim = this.#sim;
    if (this.#filed < this.#toFile && sim.chance.odds(0.6)) this.#file(`item${++this.#filed}`);
    if (sim.fault('new policy', 0.05)) this.#adopt(somePolicy(sim.chance));
    for (const item of sim.streams(work)) if (sim.chance.odds(0.5)) this.#help(item);
    if (!sim.fault('whim', 0.2)) return;
    const stream = sim.chance.pick([...sim.streams(work), ...sim.streams(desk)]);
    const actor = sim.chance.pick(['owner', 'owner', 'board']);
    const type = stream && sim.chance.pick(sim.offered(stream, actor));
    if (type) sim.press(stream, type, actor);
  }

  nudge(): void {
    for (const item of this.#sim.streams(work)) this.#help(item);
  }

  unfinished(): string[] {
    const open = this.#sim.streams(work).filter(({ snapshot }) => !isTerminal(work.table.states[snapshot.state]!));
    return [
      ...open.map(({ id, snapshot }) => `${id} is still ${snapshot.state}.`),
      ...(this.#waiting > 0 ? ['The owner still waits for an answer.'] : []),
    ];
  }

  #help(item: Stream<WorkSnapshot>): void {
    const sim = this.#sim;
    const { state, context } = item.snapshot;
    if (isTerminal(work.table.states[state]!)) return;
    if (context.archived) return sim.press(item, 'reactivate', 'owner');
    if (context.paused) return sim.press(item, 'resume', 'owner');
    if (!needsPerson(item.snapshot) && state !== 'idea' && state !== 'planned') return;

    const offered = sim.offered(item, 'owner');
    const wanted =
      state === 'idea' ? ['refine'] : preferredActions(item.snapshot).filter((type) => !unhelpful.has(type));
    const ways = wanted.filter((type) => offered.includes(type));
    const type = sim.chance.odds(0.6) ? ways[0] : sim.chance.pick(ways);
    if (type) sim.press(item, type, 'owner');
  }

  #file(id: string): void {
    const { chance } = this.#sim;
    const kind = chance.pick(['incident', 'incident', 'incident', 'incident', 'intent', 'intent', 'research']);
    const filing = filingOf({ kind, title: id, priority: chance.pick(priorities) });
    const gaps = kind === 'incident' && chance.odds(0.1) ? [{ name: BRIEF_GAP, detail: 'Unreadable.' }] : [];
    const input = { type: 'file', id, filing, gaps, idea: chance.odds(0.2) } as const;
    this.#await(this.#sim.insist(work, id, input, { actor: 'owner', eventId: `file:${id}` }));
  }

  #adopt(policy: Policy): void {
    this.#policy = policy;
    this.mostSlots = Math.max(this.mostSlots, slotsOf(policy));
    this.#await(this.#sim.insist(desk, DESK, { type: 'tick' }, { actor: 'system' }));
  }

  #await(answer: Promise<unknown>): void {
    this.#waiting++;
    this.#sim.spawn(() => answer.finally(() => this.#waiting--));
  }
}
