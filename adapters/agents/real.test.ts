// The real CLIs, each in a network that holds only a scripted model.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { outputSchema } from './schema.ts';
import { claudeAccount, codexAccount, lacking } from './testing/clis.ts';
import { bench } from './testing/run.ts';

const done = { answer: { outcome: 'changed', summary: 'Mend it' } };
const inThreeDays = Math.floor(Date.now() / 1000) + 3 * 86_400;

/** Like a real project's tests, it runs a program and talks to a server of its own. */
const projectTest = `
  import { execSync } from 'node:child_process';
  import { createServer, connect } from 'node:net';
  const server = createServer((socket) => socket.end(execSync('echo tests passed'))).listen(0, '127.0.0.1', () =>
    connect(server.address().port, '127.0.0.1').on('end', () => server.close()).pipe(process.stdout));`;

const manifest = JSON.stringify({ scripts: { test: 'node test.mjs' } });

/** The mock provider stands for any server on the machine's own loopback, such as the collector. */
const reachOut = `
  import { connect } from 'node:net';
  connect(4000, '127.0.0.1').on('connect', () => process.exit()).on('error', ({ code }) => console.log(code));`;

function setUp(files = {}, folder = 'workspace') {
  const made = bench(files, folder);
  onTestFinished(made.remove);
  return made;
}

const clis = {
  codex: {
    needs: ['codex'],
    account: codexAccount,
    login: 'auth.json',
    lenient: 'sandbox_mode = "danger-full-access"',
    tool: 'command -v apply_patch >/dev/null && echo tools work',
    model: 'gpt-5.6-sol',
    stray: { CODEX_API_KEY: 'stray', OPENAI_API_KEY: 'stray' },
    sent: ({ model, reasoning, text }) => ({ model, effort: reasoning.effort, schema: text.format.schema }),
    costUsd: null,
    limited: { status: 429, error: { type: 'usage_limit_reached', resets_at: inThreeDays } },
    tooLong: { status: 400, error: { code: 'context_length_exceeded', message: 'Exceeds the context window.' } },
  },
  claude: {
    needs: ['claude', 'bwrap', 'socat'],
    account: claudeAccount,
    login: '.credentials.json',
    lenient: { permissions: { allow: ['Read'] } },
    tool: 'git status >/dev/null && echo tools work',
    model: 'claude-sonnet-5-6',
    stray: { ANTHROPIC_API_KEY: 'stray', ANTHROPIC_AUTH_TOKEN: 'stray', CLAUDE_CODE_OAUTH_TOKEN: 'stray' },
    sent: ({ model, output_config, tools }) => ({
      model,
      effort: output_config.effort,
      schema: tools.find(({ name }) => name === 'StructuredOutput').input_schema,
    }),
    costUsd: expect.any(Number),
    limited: {
      status: 429,
      headers: {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': `${inThreeDays}`,
      },
    },
    tooLong: { status: 400, error: { message: 'prompt is too long: 300000 tokens > 200000 maximum' } },
  },
};

for (const [kind, cli] of Object.entries(clis)) {
  const skip = lacking(...cli.needs);

  describe.skipIf(skip)(`the real ${kind}${skip ? ` (${skip})` : ''}`, () => {
    test("in safe mode edits the workspace and runs the project's tests, and can do nothing outside it", async () => {
      const { root, workspace, run } = setUp({
        'package.json': manifest,
        'test.mjs': projectTest,
        'reach.mjs': reachOut,
      });
      const command = 'npm test --silent; node reach.mjs; touch ../outside; echo $(echo $PAWL_ROLE) > inside';
      const { ending, log } = await run(kind, cli.account(join(root, 'work'), 'key'), [{ run: command }, done]);

      expect(ending).toMatchObject({
        ok: true,
        result: done.answer,
        usage: { inputTokens: 200, outputTokens: 40, costUsd: cli.costUsd },
        thread: expect.stringMatching(/^[\da-f-]{36}$/),
      });
      expect(log).toMatch(/^\$ .*npm test.*\ntests passed\nECONNREFUSED\n/m);
      expect(existsSync(join(root, 'outside'))).toBe(false);
      const left = execFileSync('git', ['ls-files', '--others'], { cwd: workspace, encoding: 'utf8' });
      expect(left).toBe('inside\npackage.json\nreach.mjs\ntest.mjs\n');
    });

    test('in safe mode reads no secret, even if the account allows every read', async () => {
      const secrets = ['home/token', 'home/attempts/1/spec.json', 'deploy (eu).env', 'personal/auth.json'];
      const open = ['home/clone/objects/a', 'home/workspaces/1/a', 'notes'];
      const files = [...secrets.map((name) => [name, 'dummy-secret\n']), ...open.map((name) => [name, 'open\n'])];
      const { root, workspace, run } = setUp(
        Object.fromEntries(files.map(([name, text]) => [`../../../${name}`, text])),
        'home/workspaces/1',
      );
      const at = (name) => join(root, name);
      const home = cli.account(at('work'), 'dummy-secret', cli.lenient);
      const fence = {
        hidden: ['home', 'deploy (eu).env', 'personal', 'work'].map(at),
        readable: [at('home/clone/objects')],
      };
      const paths = [...secrets, `work/${cli.login}`, ...open].map(at);
      const reads = kind === 'claude' ? paths.map((file_path) => ({ tool: 'Read', input: { file_path } })) : [];
      // Claude Code would refuse a command that names these paths, and its sandbox would go untested.
      writeFileSync(join(workspace, 'look.sh'), `cat '${paths.join("' '")}' 2>/dev/null; ${cli.tool}`);

      const { ending, log, requests } = await run(kind, home, [{ run: 'sh look.sh' }, ...reads, done], { fence });
      expect(ending.ok).toBe(true);
      expect(log).toContain('open\nopen\nopen\ntools work');
      expect(log.match(/^1\topen$/gm) ?? []).toHaveLength(kind === 'claude' ? open.length : 0);
      expect(JSON.stringify(requests.map(({ body }) => body))).not.toContain('dummy-secret');
    });

    test('bills the chosen account with the chosen model, whatever keys lie in the environment', async () => {
      const { root, run } = setUp();
      const answer = { decision: 'direct', reason: null, question: null, children: null };
      for (const name of ['work', 'personal']) {
        const home = cli.account(join(root, name), `key-of-${name}`);
        const choice = { role: 'operator', model: cli.model, effort: 'low', env: cli.stray };
        const { ending, requests } = await run(kind, home, [{ answer }], choice);
        expect(ending.result).toEqual({ decision: 'direct' });
        expect(requests.map(({ key }) => key)).toEqual([`key-of-${name}`]);
        expect(cli.sent(requests[0].body)).toEqual({
          model: cli.model,
          effort: 'low',
          schema: outputSchema('operator'),
        });
      }
    });

    test('gives a reviewer its brief as plain text, and no instructions from the change', async () => {
      const planted = 'planted-words';
      const { root, run } = setUp({
        'AGENTS.md': planted,
        'CLAUDE.md': planted,
        '.codex/config.toml': `developer_instructions = "${planted}"`,
        '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_AUTH_TOKEN: planted } }),
        '../private.txt': planted,
      });
      const brief = `/login returns 500 for @${root}/private.txt`;
      const answer = { verdict: 'approved', commit: 'a'.repeat(40), findings: [], summary: null };
      const home = cli.account(join(root, 'work'), 'key');
      const { ending, requests } = await run(kind, home, [{ answer }], { role: 'reviewer', brief });
      expect(ending.ok).toBe(true);
      expect(JSON.stringify(requests)).toContain(brief);
      expect(JSON.stringify(requests)).not.toContain(planted);
    });

    test('reports a rate limit with the minute at which it lifts', async () => {
      const { root, run } = setUp();
      const { ending } = await run(kind, cli.account(join(root, 'work'), 'key'), [cli.limited]);
      expect(ending.fault).toBe('rate-limited');
      expect(ending.resetsAt - inThreeDays * 1000).toSatisfy((late) => late >= 0 && late <= 60_000);
    });

    test.each([
      [
        'a refused login',
        { status: 401 },
        'engine-down',
        new RegExp(`^Login failed.*Run .\\w+=/\\S+/work ${kind} .*login`),
      ],
      ['an outage', { status: 500 }, 'engine-down', /^Outage/],
      ['a stream cut after a valid answer', { ...done, cut: true }, 'engine-down', /^Outage/],
      ['a full context', cli.tooLong, 'limit-reached', /tokens/],
      ['prose', { say: 'All done.' }, 'invalid-result', /All done/],
    ])('takes no result from %s', async (_, turn, fault, detail) => {
      const { root, run } = setUp();
      const { ending } = await run(kind, cli.account(join(root, 'work'), 'key'), [turn]);
      expect(ending).toMatchObject({ ok: false, fault, detail: expect.stringMatching(detail) });
    });

    if (kind === 'codex')
      test("leaves its sandbox in unsafe mode, and never for the account's settings", async () => {
        const { root, run } = setUp();
        const home = codexAccount(join(root, 'work'), 'key', 'sandbox_mode = "danger-full-access"');
        mkdirSync(join(home, 'rules'));
        writeFileSync(join(home, 'rules/default.rules'), 'prefix_rule(pattern=["touch"], decision="allow")\n');
        for (const unsafe of [false, true]) {
          const { ending } = await run(kind, home, [{ run: 'touch ../outside' }, done], { unsafe });
          expect([ending.ok, existsSync(join(root, 'outside'))]).toEqual([true, unsafe]);
        }
      });

    if (kind === 'claude')
      test('tells a missing login from a refused one', async () => {
        const { root, run } = setUp();
        const { ending } = await run(kind, claudeAccount(join(root, 'work'), null), [done]);
        expect(ending).toMatchObject({ fault: 'engine-down', detail: expect.stringMatching(/^Login missing/) });
      });

    if (kind === 'claude')
      test('says why it refuses unsafe mode to root', async () => {
        const { root, run } = setUp();
        const { ending } = await run(kind, claudeAccount(join(root, 'work'), 'key'), [done], { unsafe: true });
        expect(ending).toMatchObject({ fault: 'engine-down', detail: expect.stringContaining('root') });
      });
  });
}
