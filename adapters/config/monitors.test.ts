import { expect, test } from 'vitest';
import { parseConfig, policyOf, secretPaths } from './index.ts';

const parse = (yaml) =>
  parseConfig(`repo: .\nhome: h\nagents: { a: { kind: command, argv: [a] } }\n${yaml}`, '/shop/pawl.yaml');
const fixRungs = (yaml) => ['low', 'high'].map((scope) => parse(yaml).trust[`incident-fix:sev:${scope}`]);

test('by default nothing is monitored or triaged, and each class is at its start', () => {
  const config = parse('');
  expect([config.monitors, config.triage]).toEqual([[], undefined]);
  expect(policyOf(config)).toMatchObject({
    trust: { 'incident-fix:sev:low': 2, 'release-production': 1, 'production-remediation': 1 },
    fixes: { slots: 1, perDay: 3, shortestHighDeadlineMs: 7_200_000 },
    watch: { shortestMs: 86_400_000, longestMs: 604_800_000 },
  });
});

test.each([
  ['{ incident-fix: 3 }', [3, 3]],
  ['{ incident-fix: { sev:low: 3 } }', [3, 2]],
  ['{ incident-fix: 3, incident-fix:sev:high: 1 }', [3, 1]],
])('trust: %s', (yaml, rungs) => {
  expect(fixRungs(`trust: ${yaml}`)).toEqual(rungs);
});

test.each([
  ['trust: { production-remediation: 3 }', 'cannot be above its ceiling of 2'],
  ['shortestHighDeadline: 5m', 'must be from 15m to 24h'],
  ['watch: { shortest: 8d }', 'at most longest'],
  ['monitors: { m: { kind: sentri } }', 'Did you mean "sentry"?'],
  ['monitors: { m: { kind: grafana } }', 'monitors.m.secretFile is missing'],
  ['monitors: { m: { kind: journal } }', 'needs units or argv'],
  ['monitors: { m: { kind: probe } }', 'needs either url or argv'],
])('%s is refused', (yaml, message) => {
  expect(() => parse(yaml)).toThrow(message);
});

test("a monitor's secrets are kept from what agents write", () => {
  const config = parse('monitors: { m: { kind: grafana, secretFile: s, signingKeyFile: k } }');
  expect(secretPaths(config)).toEqual(expect.arrayContaining(['/shop/s', '/shop/k']));
});
