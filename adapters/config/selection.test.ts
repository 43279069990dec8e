import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { confirmSelection, optionsOf, parseConfig, resolveSelection, resolveType, suggestType } from './index.ts';

const folder = mkdtempSync(join(tmpdir(), 'pawl-selection-'));
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(() => ['work', 'play'].forEach((home) => mkdirSync(join(folder, home), { recursive: true })));
const logOut = (home) => rmSync(join(folder, home), { recursive: true });

const withAccounts = (accounts) =>
  parseConfig(
    `
repo: .
agents:
  script: { kind: command, argv: [./secret-agent.sh], env: { KEY: hunter2 } }
  codex:
    kind: codex
    aliases: [cx]
    models: { small: [low], big: { efforts: [low, medium, high], aliases: [best] } }
    permissions: [safe, unsafe]
    ${accounts}
roles: { builder: { cli: codex, model: big, effort: high } }
`,
    join(folder, 'pawl.yaml'),
  );
const config = withAccounts(
  'accounts: { work: { home: work }, gone: { home: gone }, play: { home: play, aliases: [me] } }',
);
const named = (properties) => expect.objectContaining(properties);

test("the options list what exists, in the config's order, and nothing internal", () => {
  const options = optionsOf(config);
  expect(options.clis).toMatchObject([
    { id: 'script', models: [], accounts: [], permissions: [] },
    { id: 'codex', models: [{ id: 'small', efforts: ['low'] }, { id: 'big' }], accounts: ['work', 'play'] },
  ]);
  expect(JSON.stringify(options)).not.toMatch(/pawl-selection|secret-agent|hunter2/);
});

test.each([
  [{}, { cli: 'codex', model: 'big', effort: 'high', account: 'work', unsafe: false }],
  [
    { cli: 'cx', model: 'best', account: 'me', unsafe: true },
    { cli: 'codex', model: 'big', account: 'play', unsafe: true },
  ],
  [{ model: 'small' }, { model: 'small', effort: 'low' }],
  [{ cli: 'script' }, { cli: 'script', model: null, effort: null, account: null, unsafe: false }],
])('%j is completed under its true names', (request, selection) => {
  expect(resolveSelection(config, request)).toMatchObject(selection);
});

test.each([
  [{ cli: 'constructor' }, 'cli'],
  [{ cli: '' }, 'cli'],
  [{ model: 'huge' }, 'model'],
  [{ model: 'small', effort: 'high' }, 'effort'],
  [{ account: 'nobody' }, 'account'],
  [{ account: 'gone' }, 'account'],
  [{ cli: 'script', model: 'big' }, 'model'],
  [{ cli: 'script', unsafe: true }, 'unsafe'],
])('%j is refused, naming %s', (request, field) => {
  expect(() => resolveSelection(config, request)).toThrow(named({ name: 'SelectionError', field }));
});

test('an account that vanishes before launch is refused, never replaced', () => {
  const frozen = resolveSelection(config, {});
  expect(confirmSelection(config, frozen).account.home).toBe(join(folder, 'work'));
  logOut('work');
  expect(() => confirmSelection(config, frozen)).toThrow(named({ field: 'account' }));
  expect(() => resolveSelection(config, {})).toThrow(named({ field: 'account' }));
  expect(() => confirmSelection(config, { ...frozen, account: null })).toThrow(named({ field: 'account' }));
});

test('with no account left there is an error, not an empty selector', () => {
  logOut('work');
  logOut('play');
  expect(() => optionsOf(config)).toThrow(named({ name: 'ConfigError', code: 'accounts-missing' }));
  expect(() => resolveSelection(config, {})).toThrow(named({ code: 'accounts-missing' }));
});

test.each([
  ['', 'accounts-missing'],
  ['accounts:', 'accounts-empty'],
  ['accounts: {}', 'accounts-empty'],
  ['accounts: [work]', 'accounts-malformed'],
  ['accounts: { work: {} }', 'accounts-malformed'],
  ['accounts: { work: { home: work }, work: { home: play } }', 'accounts-duplicate'],
  ['accounts: { work: { home: work }, play: { home: ./work } }', 'accounts-duplicate'],
  ['accounts: { work: { home: work }, play: { home: play, aliases: [work] } }', 'accounts-duplicate'],
])('the account list %j is %s', (accounts, code) => {
  expect(() => withAccounts(accounts)).toThrow(named({ name: 'ConfigError', code }));
});

test('a type comes from the taxonomy, and is suggested by whole keywords', () => {
  expect(resolveType(config, 'bug')).toBe('bug');
  expect(() => resolveType(config, 'bgu')).toThrow('Did you mean "bug"?');
  expect(suggestType(config.taxonomy, 'Checkout is SLOW: latency doubled').id).toBe('performance');
  expect(suggestType(config.taxonomy, 'The download button').id).toBe('bug');
});
