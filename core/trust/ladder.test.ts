import { describe, expect, test } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time.ts';
import { filingOf } from '../work/index.ts';
import { office } from './testing/office.ts';

const [low, high] = ['incident-fix:sev:low', 'incident-fix:sev:high'];
const yes = { choice: 'yes' };
const QUESTION = 'que-a-1-1';

function asked(settings, severity = 2, input = {}) {
  const pawl = office(settings);
  const id = pawl.incident('a', severity);
  expect(pawl.act(id, 'supervisor', 'ask', input)).toBe('ok');
  return { pawl, id };
}

describe('rungs', () => {
  test('only the owner promotes, and never past the ceiling', () => {
    const pawl = office();
    const promote = (actor, name) => pawl.act('ladder', actor, 'promote', { class: name });
    expect(promote('supervisor', low)).toBe('wrong-actor');
    expect([1, 2].map(() => promote('owner', 'production-remediation'))).toEqual(['ok', 'belowCeiling']);
    expect([1, 2].map(() => promote('owner', low))).toEqual(['ok', 'belowCeiling']);
    expect(pawl.policy().trust).toMatchObject({
      [low]: 3,
      [high]: 2,
      'release-production': 1,
      'production-remediation': 2,
    });
  });

  test('a promotion that the config has overruled does not come back with the config', () => {
    const pawl = office();
    pawl.act('ladder', 'owner', 'promote', { class: low });
    for (const rung of [1, 2]) {
      pawl.configured.configuredTrust[low] = rung;
      pawl.act('ladder', 'system', 'tick');
    }
    expect(pawl.policy().trust[low]).toBe(2);
  });

  test("a supervisor's decision lapses if its class is corrected before the fix starts", () => {
    const pawl = office({ trust: { [low]: 3 } });
    const id = pawl.incident('a');
    pawl.act('ladder', 'owner', 'hold-fixes');
    pawl.act(id, 'supervisor', 'decide');
    pawl.act('ladder', 'owner', 'correct', { class: low });
    pawl.act('ladder', 'owner', 'allow-fixes');
    expect([pawl.state(id), pawl.context(id).attempts, pawl.act(id, 'owner', 'decide')]).toEqual(['filed', [], 'ok']);
  });

  test('a supervisor decides only at rung 3, and only in the scope that has it', () => {
    const pawl = office({ trust: { [low]: 3 } });
    expect(pawl.act(pawl.incident('a', 3), 'supervisor', 'decide')).toBe('mayDecide');
    expect(pawl.act(pawl.incident('b', 2), 'supervisor', 'decide')).toBe('ok');
    expect(pawl.state('inc-b-1')).toBe('dispatching');
  });

  test.each(['ask', 'decide'])('%s in another scope is refused', (type) => {
    const pawl = office();
    expect(pawl.act(pawl.incident('a', 3), 'owner', type, { scope: 'sev:low' })).toBe('inItsScope');
  });

  test('a correction drops the class to 1, voids the decision and stops the builder', () => {
    const pawl = office({ trust: { [low]: 3 } });
    const id = pawl.incident('a');
    pawl.act(id, 'supervisor', 'decide');
    expect(pawl.act(id, 'supervisor', 'correct')).toBe('wrong-actor');
    pawl.act(id, 'owner', 'correct');
    expect([pawl.state(id), pawl.context(id).monitored.decision, pawl.policy().trust[low]]).toEqual(['filed', null, 1]);
    expect(pawl.ordered.at(-1).type).toBe('stop');
  });

  test('a fix decision never grants release', () => {
    const { pawl, id } = asked();
    pawl.act(QUESTION, 'owner', 'answer', yes);
    pawl.work(id);
    pawl.pass(30 * DAY_MS);
    expect(pawl.state(id)).toBe('approved');
    expect(pawl.act(id, 'supervisor', 'release')).toBe('wrong-actor');
  });

  test('where a merge goes live, a fix takes the lower rung and its question says so', () => {
    const { pawl, id } = asked({ release: 'merge', trust: { [low]: 3 } });
    expect(pawl.context(QUESTION)).toMatchObject({
      fallback: null,
      text: expect.stringContaining('a merge goes live'),
    });
    expect(pawl.act(id, 'supervisor', 'decide')).toBe('mayDecide');
  });
});

describe('questions', () => {
  test('at rung 2 the default applies after 24 hours, and no sooner', () => {
    const { pawl, id } = asked();
    pawl.pass(DAY_MS - 1);
    expect([pawl.act(QUESTION, 'clock', 'default-due'), pawl.state(id)]).toEqual(['isDue', 'asking']);
    pawl.pass(1);
    expect([pawl.state(id), pawl.context(id).monitored.decision.by]).toEqual(['dispatching', 'default']);
  });

  test('at rung 1 there is no default, and none can be asked for', () => {
    const { pawl, id } = asked({ trust: { [low]: 1 } });
    pawl.pass(30 * DAY_MS);
    expect(pawl.state(id)).toBe('asking');
    expect(pawl.act(pawl.incident('b'), 'supervisor', 'ask', { deadline: pawl.now + HOUR_MS })).toBe(
      'defaultWithinRung',
    );
  });

  test('a default does not apply once its class has been corrected', () => {
    const { pawl, id } = asked();
    pawl.act('ladder', 'owner', 'correct', { class: low });
    pawl.pass(2 * DAY_MS);
    expect([pawl.state(id), pawl.state(QUESTION)]).toEqual(['asking', 'open']);
  });

  test.each([
    [2, 14 * MINUTE_MS, 'deadlineInRange'],
    [2, 15 * MINUTE_MS, 'ok'],
    [3, 119 * MINUTE_MS, 'deadlineInRange'],
    [3, 2 * HOUR_MS, 'ok'],
    [2, 25 * HOUR_MS, 'deadlineInRange'],
  ])('at severity %d a deadline in %d ms: %s', (severity, ms, outcome) => {
    const pawl = office();
    expect(pawl.act(pawl.incident('a', severity), 'supervisor', 'ask', { deadline: pawl.now + ms })).toBe(outcome);
  });

  test('only the owner answers, and only for that incident and scope', () => {
    const { pawl } = asked();
    const other = pawl.incident('b');
    expect(pawl.act(QUESTION, 'supervisor', 'answer', yes)).toBe('wrong-actor');
    expect(pawl.act(QUESTION, 'owner', 'answer', { ...yes, incident: other })).toBe('meantForIt');
    expect(pawl.act(QUESTION, 'owner', 'answer', { ...yes, scope: 'sev:high' })).toBe('meantForIt');
    pawl.act(QUESTION, 'owner', 'answer', yes);
    expect(pawl.act(other, 'supervisor', 'decide')).toBe('mayDecide');
  });

  test('a question lapses when its incident outgrows it', () => {
    const { pawl, id } = asked();
    pawl.observe('a', { severity: 3 });
    expect([pawl.state(id), pawl.state(QUESTION)]).toEqual(['filed', 'withdrawn']);
    expect(pawl.act(QUESTION, 'owner', 'answer', yes)).toBe('not-now');
  });

  test('an answer lapses too, and the fix then waits for the owner to release it', () => {
    const { pawl, id } = asked({ trust: { 'release-production': 3 } });
    pawl.act(QUESTION, 'owner', 'answer', yes);
    pawl.observe('a', { severity: 4 });
    pawl.work(id);
    expect([pawl.state(id), pawl.context(id).monitored.decision]).toEqual(['approved', null]);
  });

  test("the owner's own filing needs no question, and takes none", () => {
    const pawl = office({ trust: { [low]: 1 } });
    pawl.send('work', 'own', 'owner', 'file', {
      id: 'own',
      filing: filingOf({ kind: 'incident', title: 'Mine' }),
      gaps: [],
      idea: false,
    });
    expect([pawl.state('own'), pawl.act('own', 'supervisor', 'ask-remedy')]).toEqual(['dispatching', 'isMonitored']);
  });
});

describe('fixes', () => {
  const decided = (pawl, name, severity) => {
    const id = pawl.incident(name, severity);
    pawl.act(id, 'owner', 'decide');
    return id;
  };

  test('the hold stops new fixes until it is lifted, and one decision allows one fix', () => {
    const pawl = office();
    expect(pawl.act('ladder', 'supervisor', 'hold-fixes')).toBe('wrong-actor');
    pawl.act('ladder', 'owner', 'hold-fixes');
    const id = decided(pawl, 'a');
    pawl.pass(3 * DAY_MS);
    expect([pawl.state(id), pawl.act(id, 'owner', 'decide')]).toEqual(['asking', 'undecided']);
    pawl.act('ladder', 'owner', 'allow-fixes');
    expect(pawl.state(id)).toBe('dispatching');
  });

  test('they may use one slot beyond the others, and queue first, most severe first', () => {
    const pawl = office({ slots: 1 });
    const filing = filingOf({ kind: 'incident', title: 'Mine', priority: 'P0' });
    for (const id of ['own1', 'own2']) pawl.send('work', id, 'owner', 'file', { id, filing, gaps: [], idea: false });
    const ids = [decided(pawl, 'a', 1), decided(pawl, 'b', 2), decided(pawl, 'c', 4)];
    const { seated, line } = pawl.context('desk');
    expect([seated, line].map((requests) => requests.map(({ item }) => item))).toEqual([
      ['own1', ids[0]],
      [ids[2], ids[1], 'own2'],
    ]);
  });

  test.each([
    ['yes', (pawl) => pawl.act('que-allowance-1', 'owner', 'answer', yes)],
    ['a new day', (pawl) => pawl.pass(DAY_MS)],
  ])('past three a day the rest roll into one question, until %s', (_, relieve) => {
    const pawl = office({ slots: 9 });
    const ids = ['a', 'b', 'c', 'd', 'e'].map((name) => decided(pawl, name));
    expect(ids.map(pawl.state)).toEqual(['dispatching', 'dispatching', 'dispatching', 'asking', 'asking']);
    expect([pawl.state('que-allowance-1'), pawl.state('que-allowance-2')]).toEqual(['open', undefined]);
    relieve(pawl);
    expect(ids.map(pawl.state)).toEqual(Array(5).fill('dispatching'));
    expect(pawl.state('que-allowance-1')).not.toBe('open');
  });
});

describe('remediations', () => {
  const restart = { remedy: 'restart' };
  const runs = (pawl) => pawl.ordered.filter(({ type }) => type === 'remediate').length;
  function remedyAsked(rung) {
    const pawl = office({ remedies: ['restart'], trust: { 'production-remediation': rung } });
    const id = pawl.incident('a');
    pawl.act(id, 'supervisor', 'ask-remedy', restart);
    return { pawl, id };
  }

  test('a supervisor may only ask, only for a configured command, and it is claimed once', () => {
    const { pawl, id } = remedyAsked(1);
    expect(pawl.act(id, 'supervisor', 'remediate', restart)).toBe('wrong-actor');
    expect(pawl.act(id, 'supervisor', 'ask-remedy', { remedy: 'rm' })).toBe('knownRemedy');
    expect(pawl.act(id, 'owner', 'remediate', { ...restart, scope: 'sev:high' })).toBe('inItsScope');
    pawl.pass(30 * DAY_MS);
    expect(runs(pawl)).toBe(0);
    pawl.act(QUESTION, 'owner', 'answer', yes);
    expect([runs(pawl), ...[1, 2].map(() => pawl.act(QUESTION, 'system', 'remedy-claimed'))]).toEqual([
      1,
      'ok',
      'unclaimed',
    ]);
  });

  test.each([
    ['nothing happens', 1, () => {}],
    ['it is asked again', 1, (pawl, id) => pawl.act(id, 'supervisor', 'ask-remedy', restart)],
    ['the incident ends', 0, (pawl, id) => pawl.act(id, 'owner', 'cancel')],
    ['the incident outgrows it', 0, (pawl) => pawl.observe('a', { severity: 4 })],
  ])('at rung 2, if %s, the default runs it %d times', (_, times, meanwhile) => {
    const { pawl, id } = remedyAsked(2);
    meanwhile(pawl, id);
    pawl.pass(2 * DAY_MS);
    expect(runs(pawl)).toBe(times);
  });
});
