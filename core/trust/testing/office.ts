// Every table, run by hand on a clock that only the test moves. Letters are delivered at once; commands are answered
// as if every agent, git and production did as asked.
import { isWriter, liveAttempt } from '../../attempt/index.ts';
import { desk } from '../../desk/index.ts';
import { deadlineOf, isMessage, step } from '../../machine/index.ts';
import { defaultPolicy } from '../../policy.ts';
import { alertsAmong, aliveSince, liveness, signal } from '../../signal/index.ts';
import { work } from '../../work/index.ts';
import { ladder, LADDER, question, withLadder } from '../index.ts';

const machines = { desk, work, signal, liveness, ladder, question };

export const seen = (fields = {}) => ({
  level: 'warning',
  severity: 2,
  name: 'TypeError',
  message: 'total is undefined',
  release: null,
  user: null,
  frames: [],
  component: null,
  tally: null,
  probe: 'v1',
  ...fields,
});

export function office({ trust, ...settings } = {}) {
  const rungs = { ...defaultPolicy.trust, ...trust };
  const configured = { ...defaultPolicy, release: 'deploy', ...settings, trust: rungs, configuredTrust: rungs };
  const streams = new Map();
  const ordered = [];
  let live = 'root';

  const answers = {
    integrate: ({ base, commit }) => ({ type: 'integrated', base, commit }),
    push: ({ commit }) => ({ type: 'landed', commit }),
    survey: () => ({ type: 'surveyed', live, included: false, behind: false }),
    verify: ({ commit }) => ({ type: 'verified', answered: true, live: (live = commit), healthy: true, detail: '' }),
    listen({ since, signals }) {
      const { firingAt, quietFrom } = alertsAmong([self.context(signals[0].id)], since);
      const aliveMs = streams.has('prom') ? aliveSince(self.context('prom'), quietFrom) : null;
      return { type: 'listened', aliveMs, firingAt };
    },
  };

  /** Gives the refusal's name, or `ok`. */
  function send(table, id, actor, type, input = {}) {
    const machine = machines[table];
    const event = { ...input, type, actor, at: self.now, policy: self.policy() };
    const outcome = step(machine, streams.get(id)?.snapshot ?? machine.initial, event);
    if (!outcome.ok) return outcome.refusal;
    streams.set(id, { table, snapshot: outcome.snapshot });
    const idle = mail.length === 0;
    mail.push(...outcome.effects.map((effect) => ({ table, id, effect })));
    for (; idle && mail.length > 0; mail.shift()) deliver(mail[0]);
    return 'ok';
  }

  const mail = [];
  function deliver({ table, id, effect }) {
    if (isMessage(effect)) {
      const { machine, id: to, event } = effect.letter;
      return send(machine, to, table, event.type, event);
    }
    ordered.push(effect);
    const answer = answers[effect.type]?.(effect.data);
    if (answer) send(table, id, 'system', answer.type, { ...answer, ticket: effect.data.ticket });
  }

  const self = {
    now: Date.parse('2030-01-01T06:00:00Z'),
    ordered,
    configured,
    send,
    policy: () => withLadder(configured, self.context(LADDER) ?? ladder.initial.context),
    snapshot: (id) => streams.get(id)?.snapshot,
    state: (id) => streams.get(id)?.snapshot.state,
    context: (id) => streams.get(id)?.snapshot.context,
    act: (id, actor, type, input) => send(streams.get(id)?.table ?? id, id, actor, type, input),

    observe(name, fields = {}, { actor = 'monitor', threshold = null } = {}) {
      const id = `sig-${name}`;
      const observation = seen({ happenedAt: self.now, ...fields });
      return send('signal', id, actor, 'observed', {
        id,
        monitor: 'prom',
        fingerprint: name,
        observation,
        threshold,
        escape: null,
      });
    },

    /** Opens an incident for a new signal, and gives its id. */
    incident(name, severity = 2) {
      self.observe(name, { severity });
      self.act(`sig-${name}`, 'supervisor', 'open-incident', { title: name });
      return `inc-${name}-1`;
    },

    /** Moves the clock, ringing each deadline on the way. */
    pass(ms) {
      const end = self.now + ms;
      for (;;) {
        const due = [...streams].map(([id, { table, snapshot }]) => ({ id, ...deadlineOf(machines[table], snapshot) }));
        const [first] = due.filter(({ at, on }) => at <= end && on !== 'overdue').sort((a, b) => a.at - b.at);
        if (!first) break;
        self.now = Math.max(self.now, first.at);
        const outcome = self.act(first.id, 'clock', first.on);
        if (outcome !== 'ok') throw new Error(`${first.id} refused its own deadline: ${outcome}`);
      }
      self.now = end;
    },

    /** Lets each attempt of the item succeed, for as long as it orders them. */
    work(id) {
      for (let attempt; (attempt = liveAttempt(self.context(id)));) {
        const commit = isWriter(attempt.role) ? `${attempt.id}-commit` : self.context(id).change.commit;
        const [type, result] = {
          builder: ['built', { outcome: 'changed', summary: '' }],
          fixer: ['built', { outcome: 'changed', summary: '' }],
          reviewer: ['reviewed', { verdict: 'approved', commit, findings: [] }],
          deploy: ['shipped'],
        }[attempt.role];
        self.act(id, 'runner', 'claim', { attempt: attempt.id, runner: 'r', until: self.now + 1 });
        const report = { attempt: attempt.id, base: live, commit, result, durationMs: 1, usage: null, thread: null };
        const outcome = self.act(id, 'runner', type, report);
        if (outcome !== 'ok') throw new Error(`${id} refused ${type}: ${outcome}`);
      }
    },
  };
  return self;
}
