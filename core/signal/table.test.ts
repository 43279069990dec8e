import { describe, expect, test } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.ts';
import { office } from '../trust/testing/office.ts';
import { incidentLine } from '../work/index.ts';
import { findingsOf, isNew, signalLine } from './index.ts';
import { lastDay, usersOf } from './tally.ts';

describe('a signal', () => {
  test('counts occurrences and users, in all and in 24 hours', () => {
    const pawl = office();
    pawl.observe('a', { user: 'u1' });
    const first = pawl.now;
    pawl.pass(2 * DAY_MS);
    for (const user of ['u2', 'u2', null]) pawl.observe('a', { user });
    const { tally } = pawl.context('sig-a');
    expect([tally.count, usersOf(tally), tally.firstSeen, tally.lastSeen]).toEqual([4, 2, first, pawl.now]);
    expect(lastDay(tally, pawl.now)).toEqual({ count: 3, users: 1 });
    expect(lastDay(tally, pawl.now + 2 * DAY_MS)).toEqual({ count: 0, users: 0 });
  });

  test("a monitor's total and the event behind it are one occurrence, in either order", () => {
    const pawl = office();
    const total = { tally: { count: 1, users: 1, since: pawl.now } };
    for (const fields of [total, {}]) pawl.observe('a', fields);
    for (const fields of [{}, total]) pawl.observe('b', fields);
    expect(['sig-a', 'sig-b'].map((id) => pawl.context(id).tally.count)).toEqual([1, 1]);
  });

  test.each(['owner', 'supervisor', 'runner', 'assistant'])('the %s cannot add an observation', (actor) => {
    expect(office().observe('a', {}, { actor })).toBe('wrong-actor');
  });

  test.each(['monitor', 'runner', 'assistant', 'board'])(
    'the %s cannot ignore, open an incident, ask or decide',
    (actor) => {
      const pawl = office();
      const id = pawl.incident('a');
      pawl.observe('b');
      const tries = [
        ...['ignore', 'open-incident', 'join'].map((type) => ['sig-b', type]),
        [id, 'ask'],
        [id, 'decide'],
      ];
      for (const [stream, type] of tries) expect(pawl.act(stream, actor, type)).toBe('wrong-actor');
    },
  );

  test("is new until the supervisor has triaged its last occurrence, and the owner's reading marks nothing", () => {
    const pawl = office();
    pawl.observe('a');
    expect(pawl.act('sig-a', 'owner', 'triaged', { count: 1 })).toBe('wrong-actor');
    pawl.observe('a');
    pawl.act('sig-a', 'supervisor', 'triaged', { count: 1 });
    expect(isNew(pawl.snapshot('sig-a'))).toBe(true);
    pawl.act('sig-a', 'supervisor', 'triaged', { count: 2 });
    expect(isNew(pawl.snapshot('sig-a'))).toBe(false);
  });

  test("the owner lifts any ignore, and a supervisor not the owner's", () => {
    const pawl = office();
    pawl.observe('a');
    pawl.act('sig-a', 'supervisor', 'ignore', { reason: 'Noise' });
    expect(pawl.act('sig-a', 'owner', 'unignore')).toBe('ok');
    pawl.act('sig-a', 'owner', 'ignore', { reason: 'Noise' });
    expect(pawl.act('sig-a', 'supervisor', 'unignore')).toBe('mayLift');
    pawl.observe('a', {}, { threshold: 1 });
    expect([pawl.state('sig-a'), pawl.context('sig-a').tally.count]).toEqual(['ignored', 2]);
  });

  test('opens an incident by itself only at a threshold, and not again once that is cancelled', () => {
    const pawl = office();
    for (let n = 0; n < 50; n++) pawl.observe('a', { severity: 4 });
    pawl.observe('b', {}, { threshold: 2 });
    expect([pawl.state('sig-a'), pawl.state('sig-b')]).toEqual(['open', 'open']);
    pawl.observe('b', {}, { threshold: 2 });
    expect(pawl.state('inc-b-1')).toBe('filed');
    pawl.act('inc-b-1', 'owner', 'cancel');
    pawl.observe('b', {}, { threshold: 2 });
    expect(pawl.state('sig-b')).toBe('open');
  });

  test('is in one open incident at most, whose severity is the highest ever raised', () => {
    const pawl = office();
    const [a, b] = [pawl.incident('a', 1), pawl.incident('b')];
    expect(pawl.act('sig-a', 'owner', 'open-incident', { title: 'Again' })).toBe('not-now');
    expect(pawl.act('sig-a', 'owner', 'join', { incident: b, title: '' })).toBe('not-now');
    for (const severity of [4, 1]) pawl.observe('c', { severity });
    pawl.act('sig-c', 'owner', 'join', { incident: a, title: '' });
    pawl.observe('a', { severity: 2 });
    expect(pawl.context(a).monitored.severity).toBe(4);
  });
});

describe('the watch after a deploy', () => {
  function deployed(gapMs = 0) {
    const pawl = office({ trust: { 'release-production': 3 } });
    pawl.observe('a');
    pawl.pass(gapMs);
    const id = pawl.incident('a');
    pawl.act(id, 'owner', 'decide');
    pawl.work(id);
    expect(pawl.state(id)).toBe('verifying');
    const alive = (ms) => {
      for (let left = ms; left >= 0; left -= HOUR_MS) {
        pawl.send('liveness', 'prom', 'monitor', 'beat', { withinMs: 2 * HOUR_MS });
        if (left > 0) pawl.pass(HOUR_MS);
      }
    };
    const outcome = () =>
      pawl.context(id).resolution?.kind ??
      (pawl.state(id) === 'verifying' ? 'watching' : pawl.context(id).failure.reason);
    return { pawl, id, alive, outcome };
  }

  test.each([
    [MINUTE_MS, DAY_MS],
    [DAY_MS, 3 * DAY_MS],
    [5 * DAY_MS, 7 * DAY_MS],
  ])('with a usual gap of %d ms it lasts %d ms', (gap, window) => {
    const { alive, outcome } = deployed(gap);
    alive(window - HOUR_MS);
    expect(outcome()).toBe('watching');
    alive(3 * HOUR_MS);
    expect(outcome()).toBe('verified');
  });

  test('a late report of an earlier event is counted, and only a later event is a regression', () => {
    const { pawl, outcome } = deployed();
    pawl.pass(HOUR_MS);
    pawl.observe('a', { happenedAt: pawl.now - 2 * HOUR_MS });
    expect([outcome(), pawl.context('sig-a').tally.count]).toEqual(['watching', 3]);
    pawl.observe('a');
    expect(outcome()).toBe('regressed');
  });

  test('an alert that never stopped firing is not quiet', () => {
    const { pawl, alive, outcome } = deployed();
    alive(20 * HOUR_MS);
    pawl.act('sig-a', 'monitor', 'still-firing');
    alive(6 * HOUR_MS);
    expect(outcome()).toBe('regressed');
  });

  test('the quiet starts only once the alert has cleared', () => {
    const { pawl, alive, outcome } = deployed();
    alive(20 * HOUR_MS);
    for (const type of ['still-firing', 'cleared']) pawl.act('sig-a', 'monitor', type);
    alive(23 * HOUR_MS);
    expect(outcome()).toBe('watching');
    alive(3 * HOUR_MS);
    expect(outcome()).toBe('verified');
  });

  test('the quiet of a dead monitor does not count', () => {
    const { pawl, alive, outcome } = deployed();
    alive(12 * HOUR_MS);
    pawl.pass(3 * DAY_MS);
    expect(outcome()).toBe('watching');
    alive(DAY_MS);
    expect(outcome()).toBe('verified');
  });

  test('a monitor that stays dead, or gives no sign of life, leaves the fix unverified', () => {
    const [dead, mute] = [deployed(), deployed()];
    dead.alive(HOUR_MS);
    dead.pawl.pass(10 * DAY_MS);
    mute.pawl.pass(DAY_MS);
    expect([dead.outcome(), mute.outcome()]).toEqual(['unverified', 'unverified']);
  });

  test('a recurrence after resolution opens a new incident, linked to the old', () => {
    const { pawl, id, alive } = deployed();
    const before = pawl.now - 1;
    alive(2 * DAY_MS);
    pawl.observe('a', { happenedAt: before });
    expect(pawl.state('inc-a-2')).toBeUndefined();
    pawl.observe('a');
    expect([pawl.state(id), pawl.state('inc-a-2'), pawl.context('inc-a-2').links]).toEqual(['resolved', 'filed', [id]]);
  });

  test('the decision is spent once its fix lands, so a second fix needs another', () => {
    const { pawl, id } = deployed();
    pawl.pass(1);
    pawl.observe('a');
    pawl.act(id, 'owner', 'repair');
    expect([pawl.state(id), pawl.context(id).attempts.length]).toEqual(['filed', 3]);
    pawl.act(id, 'owner', 'decide');
    pawl.work(id);
    pawl.pass(DAY_MS);
    expect(pawl.state(id)).toBe('resolved');
  });

  test('a fix that did not hold can be rolled back while the next waits for its decision', () => {
    const { pawl, id } = deployed();
    pawl.pass(1);
    pawl.observe('a');
    pawl.act(id, 'owner', 'repair');
    pawl.act(id, 'owner', 'rollback');
    expect(pawl.ordered.at(-1).data).toMatchObject({ role: 'deploy', change: { commit: 'root' } });
  });
});

describe('findings', () => {
  const found = (pawl, signals, incidents = []) =>
    findingsOf(
      ['prom'],
      signals.map((name) => signalLine(pawl.snapshot(`sig-${name}`))),
      incidents.map((id) => incidentLine(pawl.snapshot(id))),
      pawl.now,
    ).map(({ name }) => name);

  test('probe-noisy: most of a week’s signals are ignored', () => {
    const pawl = office();
    for (const name of ['a', 'b']) pawl.observe(name);
    pawl.act('sig-a', 'owner', 'ignore', { reason: 'Noise' });
    expect(found(pawl, ['a', 'b'])).toEqual([]);
    pawl.act('sig-b', 'owner', 'ignore', { reason: 'Noise' });
    expect(found(pawl, ['a', 'b'])).toEqual(['probe-noisy']);
    pawl.pass(8 * DAY_MS);
    expect(found(pawl, ['a', 'b'])).toEqual([]);
  });

  test('probe-split: two incidents in a fortnight each took three fingerprints', () => {
    const pawl = office();
    const ids = [pawl.incident('a'), pawl.incident('b')];
    ['c', 'd', 'e', 'f'].forEach((name, index) => {
      expect(found(pawl, [], ids)).toEqual([]);
      pawl.observe(name);
      pawl.act(`sig-${name}`, 'owner', 'join', { incident: ids[index % 2], title: '' });
    });
    expect(found(pawl, [], ids)).toEqual(['probe-split']);
    pawl.pass(15 * DAY_MS);
    expect(found(pawl, [], ids)).toEqual([]);
  });

  test.each([{ name: 'KeyError' }, { frames: [{ file: 'b.js', line: 1, function: null }] }])(
    'probe-merged: %j under one fingerprint, until the probe changes',
    (unlike) => {
      const pawl = office();
      for (const line of [1, 2]) pawl.observe('a', { frames: [{ file: 'a.js', line, function: null }] });
      expect(found(pawl, ['a'])).toEqual([]);
      for (let n = 0; n < 10; n++) pawl.observe('a', unlike);
      expect(found(pawl, ['a'])).toEqual(['probe-merged']);
      pawl.observe('a', { probe: 'v2' });
      expect(found(pawl, ['a'])).toEqual([]);
    },
  );

  test('incident-unowned: nobody has decided on a sev:high incident after an hour', () => {
    const pawl = office();
    const ids = [pawl.incident('a', 3), pawl.incident('b', 2)];
    pawl.act(ids[0], 'supervisor', 'ask');
    pawl.pass(HOUR_MS - 1);
    expect(found(pawl, [], ids)).toEqual([]);
    pawl.pass(1);
    expect(found(pawl, [], ids)).toEqual(['incident-unowned']);
    pawl.act('que-a-1-1', 'owner', 'answer', { choice: 'no' });
    expect(found(pawl, [], ids)).toEqual([]);
  });
});
