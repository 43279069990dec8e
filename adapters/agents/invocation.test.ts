import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { SelectionError } from './index.ts';
import { head, invoke } from './testing/assignment.ts';

const both = { permissions: ['safe', 'unsafe'] };

test('every agent is told its role, item and attempt, and only a reviewer its commit', () => {
  const own = { PATH: '/bin', OPENAI_API_KEY: 'given', PAWL_ITEM: 'item-1', PAWL_ATTEMPT: 'item-1.2' };
  const allowed = { PATH: '/bin', OPENAI_API_KEY: 'given', PAWL_ROLE: 'other', LANG: undefined };
  expect(invoke('command').environment(allowed)).toStrictEqual({ ...own, PAWL_ROLE: 'builder' });
  expect(invoke('command', { role: 'reviewer' }).environment(allowed)).toStrictEqual({
    ...own,
    PAWL_ROLE: 'reviewer',
    PAWL_COMMIT: head,
  });
});

test.each([
  ['codex', '--dangerously-bypass-approvals-and-sandbox', 'default_permissions="pawl"'],
  ['claude', '--dangerously-skip-permissions', '--permission-mode'],
])('%s gets either its sandbox or the bypass flag, once', (kind, bypass, sandbox) => {
  const flags = (unsafe) =>
    invoke(kind, { selection: { unsafe }, settings: both }).argv.filter((word) => [bypass, sandbox].includes(word));
  expect([flags(false), flags(true)]).toEqual([[sandbox], [bypass]]);
});

test.each(['codex', 'claude'])('%s never starts on a selection that cannot be honoured', (kind) => {
  expect(() => invoke(kind, { selection: { unsafe: true } })).toThrow(/does not allow unsafe/);
  expect(() => invoke(kind, { settings: { permissions: ['unsafe'] } })).toThrow(/does not allow safe/);
  expect(() => invoke(kind, { selection: { account: null } })).toThrow(SelectionError);
  expect(() => invoke(kind, { settings: { accountHome: null } })).toThrow(/has no account work/);
});

test("Claude Code's default login is selected by leaving its folder unnamed", () => {
  const { environment } = invoke('claude', { settings: { accountHome: `${homedir()}/.claude/` } });
  const env = environment({ CLAUDE_CONFIG_DIR: '/another', HOME: '/elsewhere' });
  expect([env.CLAUDE_CONFIG_DIR, env.HOME]).toEqual([undefined, homedir()]);
});

test.each(['codex', 'claude'])('%s does not start in safe mode with a secret that it could not hide', (kind) => {
  expect(() => invoke(kind, { hidden: ['/srv/deploy[eu].env'] })).toThrow('cannot hide /srv/deploy[eu].env');
});
