// The real CLIs, set up so that they can reach nothing but the mock provider.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each run has a network of its own, so one port serves them all. */
const port = 4000;
const isolate = ['unshare', '--net'];

const succeeds = ([program, ...args]: string[]) => spawnSync(program, args).status === 0;
const find = (program: string) => spawnSync('which', [program], { encoding: 'utf8' }).stdout.trim();

/** Why the tests of a CLI are skipped, or null if they can run. Under CI nothing may be missing. */
export function lacking(...programs: string[]): string | null {
  const absent = succeeds([...isolate, 'true']) ? programs.find((name) => !find(name)) : 'a network namespace (root)';
  if (absent && process.env.CI === 'true') throw new Error(`These tests need ${absent}.`);
  return absent ? `needs ${absent}` : null;
}

/** The `argv` of an agent whose provider listens on `socket`. */
export const offline = (cli: string, socket: string) => [
  ...isolate,
  process.execPath,
  join(import.meta.dirname, 'offline.mjs'),
  socket,
  String(port),
  find(cli),
];

export function codexAccount(home: string, key: string, settings = '') {
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'auth.json'), JSON.stringify({ OPENAI_API_KEY: key }));
  writeFileSync(
    join(home, 'config.toml'),
    `${settings}
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:${port}/v1"
wire_api = "responses"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0
`,
  );
  return home;
}

/** A subscription login, as `claude` stores it on Linux. */
export function claudeAccount(home: string, key: string | null, settings = {}) {
  mkdirSync(home, { recursive: true });
  const claudeAiOauth = {
    accessToken: key,
    expiresAt: Date.now() + 86_400_000,
    scopes: ['user:inference'],
    subscriptionType: 'pro',
  };
  if (key) writeFileSync(join(home, '.credentials.json'), JSON.stringify({ claudeAiOauth }));
  const env = {
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  };
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ env, ...settings }));
  return home;
}
