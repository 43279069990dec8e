// Tells a story to the real tables, one event at a time, and keeps a transcript that a person can read.
import { expect } from 'vitest';
import { liveAttempt } from '../../../core/attempt/index.ts';
import { desk } from '../../../core/desk/index.ts';
import { deadlineOf, isMessage, parseEvent, step } from '../../../core/machine/index.ts';
import { defaultPolicy } from '../../../core/policy.ts';
import { filingOf, viewWork, work } from '../../../core/work/index.ts';

const machines = { work, desk };

/** Commits are named by one letter from A to F, or one digit. */
export const commit = (name) => name.toLowerCase().repeat(40);
const named = (text) => text.replaceAll(/([0-9a-f])\1{9,}/g, (_, name) => name.toUpperCase());

export const releasing = { release: 'deploy', trust: { ...defaultPolicy.trust, 'release-production': 3 } };

export class Story {
  now = 1_000;
  /** Every command that has been ordered, as `item type`. */
  orders = [];
  #streams = new Map();
  #lines = [];

  constructor(policy = {}) {
    this.policy = { ...defaultPolicy, ...policy };
  }

  snapshot = (id) => this.#streams.get(id) ?? (id === 'desk' ? desk : work).initial;
  item = (id) =>
    viewWork(this.snapshot(id), 0, {
      actor: 'owner',
      at: this.now,
      policy: this.policy,
      desk: this.desk,
      detail: true,
    });
  primary = (id) => this.item(id).actions.find((action) => action.primary)?.name;
  roles = (id) => this.item(id).attempts.map(({ role }) => role);
  ordered = (type) => this.orders.filter((order) => order.type === type).map(({ data }) => data);

  get desk() {
    return this.snapshot('desk').context;
  }

  /** Sends the event, then delivers the letters that follow from it. Returns the refusal's name, if it is refused. */
  send(actor, id, type, fields = {}) {
    const letters = [];
    const refusal = this.#step(actor, id, { ...fields, type }, letters, '');
    for (const [sender, letter] of letters) this.#step(sender, letter.id, letter.event, letters, '  ');
    return refusal;
  }

  must(actor, id, type, fields) {
    expect(this.send(actor, id, type, fields), this.#lines.join('\n')).toBeUndefined();
  }

  owner = (id, type, fields) => this.must('owner', id, type, fields);

  file(id, filing = {}) {
    this.owner(id, 'file', { id, filing: filingOf({ kind: 'incident', title: id, ...filing }), gaps: [], idea: false });
  }

  claim(id) {
    const attempt = liveAttempt(this.snapshot(id).context);
    if (attempt.claimedAt === null)
      this.must('runner', id, 'claim', { attempt: attempt.id, runner: 'r', until: this.now });
    return attempt.id;
  }

  report(id, type, fields, attempt = this.claim(id)) {
    const { change, production } = this.snapshot(id).context;
    const tree = type === 'shipped' ? { base: production.target, commit: production.target } : change;
    const facts = {
      attempt,
      durationMs: 1,
      usage: null,
      thread: null,
      base: commit('0'),
      commit: commit('0'),
      ...tree,
    };
    const parsed = parseEvent(work, type, { ...facts, ...fields });
    expect(parsed.issues).toBeUndefined();
    return this.send('runner', id, type, parsed.input);
  }

  build = (id, name, outcome = 'changed') => this.report(id, 'built', { commit: commit(name), result: { outcome } });
  check = (id, passed = true) => this.report(id, 'checked', { result: { passed, output: 'output' } });
  fail = (id, fault, more) => this.report(id, 'failed', { fault, detail: `It was ${fault}.`, resetsAt: null, ...more });

  review(id, verdict = 'approved', more = {}, attempt) {
    const findings = verdict === 'rejected' ? ['It is wrong.'] : [];
    const result = { verdict, commit: this.snapshot(id).context.change.commit, findings, ...more };
    return this.report(id, 'reviewed', { result }, attempt);
  }

  /** Answers the item's latest order to git or production. */
  fact = (id, type, fields) => this.must('system', id, type, { ticket: this.snapshot(id).context.tickets, ...fields });

  approve(id, name) {
    this.file(id);
    this.build(id, name);
    this.review(id);
  }

  land(id) {
    const { change } = this.snapshot(id).context;
    this.fact(id, 'integrated', change);
    this.fact(id, 'landed', { commit: change.commit });
  }

  survey = (id, found) => this.fact(id, 'surveyed', { live: null, included: false, behind: false, ...found });
  verify = (id, live, found) =>
    this.fact(id, 'verified', { answered: true, live: commit(live), healthy: null, detail: '', ...found });

  deploy(id, live, found) {
    this.survey(id);
    this.report(id, 'shipped');
    this.verify(id, live, found);
  }

  /** Moves the clock on, and rings every deadline that has fallen. */
  wait(ms) {
    this.now += ms;
    for (const [id, snapshot] of this.#streams) {
      const deadline = deadlineOf(id === 'desk' ? desk : work, snapshot);
      if (deadline && deadline.at <= this.now) this.send('clock', id, deadline.on);
    }
  }

  async matches(name) {
    await expect(`${this.#lines.join('\n')}\n`).toMatchFileSnapshot(`transcripts/${name}.txt`);
  }

  #step(actor, id, input, letters, indent) {
    const machine = machines[id === 'desk' ? 'desk' : 'work'];
    const before = this.snapshot(id);
    const outcome = step(machine, before, { ...input, actor, at: this.now, policy: this.policy });
    const said = `${indent}${actor} → ${id}: ${input.type}`.padEnd(40);
    if (!outcome.ok) {
      this.#lines.push(`${said}refused (${outcome.refusal})`);
      return outcome.refusal;
    }
    this.#streams.set(id, outcome.snapshot);
    const commands = outcome.effects.filter((effect) => !isMessage(effect));
    this.orders.push(...commands);
    letters.push(...outcome.effects.filter(isMessage).map(({ letter }) => [machine.name, letter]));
    if (machine === work) this.#lines.push(named(said + this.#describe(id, commands)));
  }

  #describe(id, commands) {
    const { state, reason } = this.item(id);
    const orders = commands.map(({ type, data }) =>
      [type, data.role, data.commit ?? data.change?.commit].filter(Boolean).join(' '),
    );
    return `${state}${reason ? ` (${reason})` : ''}${orders.length > 0 ? `; ${orders.join(', ')}` : ''}`;
  }
}
