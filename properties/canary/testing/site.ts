// One installation of the built programs, whose collector is started again whenever it is killed.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import Database from 'better-sqlite3';
import { layoutOf } from '../../../adapters/config/home.ts';
import { endRunners } from '../../../apps/collector/attempts/testing/runners.ts';

const exec = promisify(execFile);
const bin = resolve(import.meta.dirname, '../../../dist/bin/pawl.js');
const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : '');

/** Only catches a hang. */
const PATIENCE_MS = 180_000;

const gate = `
[ ! -e gate/broken ] || { echo '{"failure":"gate-defective","summary":"Its fixture is broken."}'; exit 1; }
[ ! -e impossible ] || { echo '{"failure":"contract-defect","summary":"That cannot be done."}'; exit 1; }
[ ! -e bug ]`;

function put(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(join(folder, name, '..'), { recursive: true });
    fs.writeFileSync(join(folder, name), text);
  }
}

async function createRepository(root, files) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' };
  const git = (...words) =>
    exec('git', ['-c', 'user.name=Owner', '-c', 'user.email=owner@example.com', ...words], {
      env,
      cwd: join(root, 'seed'),
    });
  put(join(root, 'seed'), { 'gate/check.sh': gate, ...files });
  await git('init', '-b', 'main');
  await git('add', '.');
  await git('commit', '-m', 'Begin');
  await git('clone', '--bare', '.', '../origin.git');
}

/** `onCrash` is awaited after each kill, while the store is as the dead collector left it. */
export async function openSite({ files, beside, settings, moments, onCrash }) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'pawl-canary-')));
  const layout = layoutOf(join(root, 'home'));
  const traps = join(root, 'traps');
  const config = {
    repo: './origin.git',
    home: './home',
    launcher: 'process',
    agents: { script: { kind: 'command', argv: ['./agent.sh'] } },
    gates: {
      unit: {
        argv: ['sh', 'gate/check.sh'],
        protected: ['gate/**'],
        canary: ['sh', '-c', 'sh gate/check.sh && touch bug && ! sh gate/check.sh'],
        install: ['sh', '-c', 'echo "$PAWL_ATTEMPT" >> "$0"', join(root, 'processes')],
      },
    },
    resolvers: [{ cli: 'script' }],
    ...settings,
  };
  await createRepository(root, files);
  fs.copyFileSync(join(import.meta.dirname, 'agent.sh'), join(root, 'agent.sh'));
  fs.mkdirSync(traps);
  put(root, { ...beside, 'pawl.yaml': JSON.stringify(config) });
  const [first, ...later] = moments.map((moment) => `collector ${moment}`);
  if (first) put(traps, { [first]: later.join('\n') });

  let collector;
  let over = false;
  let complaints = '';
  async function keepRunning() {
    const tripwire = new URL(`../../crash/testing/tripwire.mjs?traps=${encodeURIComponent(traps)}`, import.meta.url);
    while (!over) {
      collector = spawn(process.execPath, ['--import', tripwire.href, bin, 'serve'], {
        cwd: root,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      collector.stderr.on('data', (text) => (complaints += text));
      const [, signal] = await once(collector, 'close');
      if (over) return;
      if (signal !== 'SIGKILL') throw new Error('The collector ended by itself.');
      await onCrash(site);
    }
  }

  const deadline = Date.now() + PATIENCE_MS;
  const site = {
    root,
    processes: () => read(join(root, 'processes')).split('\n'),
    pawl: async (...words) =>
      JSON.parse((await exec(process.execPath, [bin, ...words, '--json'], { cwd: root })).stdout),

    /** Repeats `look` until it gives something. A throw is taken for a collector that is away. */
    async until(what, look) {
      for (let last = ''; ; await sleep(200)) {
        const found = await look().catch((error) => void (last = error.message));
        if (found) return found;
        if (over || Date.now() > deadline) throw new Error(`Gave up waiting for ${what}. ${last} ${complaints}`);
      }
    },

    async request(path, body) {
      const response = await fetch(`http://127.0.0.1:${read(layout.port)}${path}`, {
        headers: { authorization: `Bearer ${read(layout.token)}`, 'content-type': 'application/json' },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
      });
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return response.json();
    },

    query(sql) {
      const store = new Database(layout.store, { readonly: true });
      try {
        return store.prepare(sql).all();
      } finally {
        store.close();
      }
    },

    /** The collector is this process's own child. A runner is signalled only if it still has its recorded start time. */
    async close() {
      over = true;
      collector.kill('SIGKILL');
      await running;
      await endRunners(layout.home);
      fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  const running = keepRunning().catch((error) => ((over = true), (complaints += error.message)));
  return site;
}
