// An installation whose collector is started again each time that it is killed, and the audit of what it then did.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { layoutOf } from '../../../adapters/config/home.ts';
import { git, write } from '../../../adapters/git/testing/project.ts';
import { hasRunner, signalRunners } from '../../../apps/collector/attempts/look.ts';
import { bin, world } from '../../../apps/collector/testing/world.ts';
import { folderOf } from '../../../apps/runner/folder.ts';

const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trim() : '');

/** Every process of an attempt signs the register before it does anything else. */
const signing = (script) =>
  `#!/bin/sh\necho "$PAWL_ATTEMPT" >> "$MARKS/processes"\nexec "$(dirname "$0")/${script}" "$@"\n`;

export async function siege(settings = {}) {
  const w = await world({}, { start: false, beside: { agent: signing('agent.sh'), deploy: signing('deploy.sh') } });
  const layout = layoutOf(w.home);
  const traps = join(w.root, 'traps');
  const env = { MARKS: join(w.root, 'marks') };
  mkdirSync(traps);
  w.configure({
    agents: { script: { kind: 'command', argv: ['./agent'], env } },
    deploy: { argv: ['./deploy', 'ship'], revision: ['./deploy.sh', 'revision'], settle: '3s', env },
    ...settings,
  });

  let collector;
  let over = false;
  async function keepRunning() {
    const tripwire = new URL(`tripwire.mjs?traps=${encodeURIComponent(traps)}`, import.meta.url).href;
    while (!over) {
      const argv = ['--import', tripwire, bin, 'serve', '--config', w.configFile];
      const child = spawn(process.execPath, argv, { stdio: ['ignore', 'pipe', 'pipe'] });
      child.stderr.setEncoding('utf8').on('data', (text) => w.failures.push(text));
      const ended = once(child, 'close');
      // It prints its address once it listens.
      collector = { child, ended, listening: Promise.race([once(child.stdout.resume(), 'data'), ended]) };
      const [code, signal] = await ended;
      if (signal !== 'SIGKILL') throw new Error(`The collector ended by itself (${code}). ${w.failures.join('')}`);
    }
  }
  const running = keepRunning();
  running.catch(() => (over = true));
  onTestFinished(async () => {
    over = true;
    collector.child.kill('SIGKILL');
    await running;
  });

  /** Asks until some collector answers. Only a repeatable request may be made this way. */
  async function insist(method, path, body) {
    for (; !over; await sleep(50)) {
      await collector.listening;
      Object.assign(w, { url: `http://127.0.0.1:${read(layout.port)}`, token: read(layout.token) });
      const response = w.url.endsWith(':') ? null : await w.request(method, path, body).catch(() => null);
      if (response && response.status !== 401) return response;
    }
    await running;
    throw new Error('The test is over.');
  }

  const filed = [];
  const listed = async () => (await insist('GET', '/items')).body.items;

  return {
    ...w,
    insist,
    listed,
    /** Each moment kills its process once. `tripwire.mjs` says how they are named. */
    arm: (moments) => write(traps, Object.fromEntries(moments.map((moment) => [moment, '']))),
    armed: () => readdirSync(traps),

    /** Waits for the store to be written, so that work moves on however slow the machine is. It may be idle, too. */
    async progress() {
      const written = () => statSync(`${layout.store}-wal`, { throwIfNoEntry: false })?.mtimeMs;
      const before = written();
      for (let looks = 0; looks < 300 && written() === before; looks++) await sleep(10);
    },

    async killCollector() {
      const { child, ended } = collector;
      child.kill('SIGKILL');
      await ended;
      await new Promise(setImmediate);
    },

    /** Kills the runner that `choose` picks of those alive. False if there is none. */
    killRunner(choose) {
      const folders = readdirSync(layout.attempts).map((attempt) => folderOf(w.home, attempt));
      const folder = choose(folders.filter(hasRunner));
      if (folder) signalRunners(folder, 'SIGKILL');
      return folder !== undefined;
    },

    async file() {
      const request = { requestId: randomUUID(), title: 'Mend it', description: '', type: 'bug' };
      const { status, body } = await insist('POST', '/incidents', request);
      // Its first runner may be killed before it is admitted. The incident exists all the same.
      expect(body.incident, `${status} ${JSON.stringify(body)}`).toBeDefined();
      filed.push(body.incident.id);
      return body.incident.id;
    },

    /** Does what the owner would about each item that has stopped, and gives the items that are still open. */
    async attend() {
      const open = (await listed()).filter(({ state }) => state !== 'resolved');
      for (const { id, revision, display, actions } of open) {
        const primary = display.attention && actions.find((action) => action.primary);
        if (primary) await insist('POST', `/items/${id}/actions/${primary.name}`, { revision });
      }
      return open;
    },

    /** One incident for each request, one process for each attempt, one landing and one deploy for each incident. */
    async audit() {
      const items = await listed();
      expect(items.map(({ id }) => id).toReversed()).toEqual(filed);

      const processes = read(join(env.MARKS, 'processes')).split('\n');
      const attempts = items.flatMap((item) => item.attempts);
      expect(processes.filter((attempt, at) => processes.indexOf(attempt) !== at)).toEqual([]);
      expect(attempts.map(({ id }) => id)).toEqual(expect.arrayContaining(processes));

      const landed = git(w.repo.origin, 'rev-list', '--reverse', `${w.repo.first}..main`).split('\n');
      expect(landed.toSorted()).toEqual(items.map(({ reviewedCommit }) => reviewedCommit).toSorted());
      expect(w.approvals()).toEqual(expect.arrayContaining(landed));
      expect(w.live()).toBe(landed.at(-1));

      const store = new Database(layout.store, { readonly: true });
      onTestFinished(() => void store.close());
      await expect.poll(() => store.prepare('select effect from outbox').all()).toEqual([]);
      expect(store.pragma('integrity_check', { simple: true })).toBe('ok');
      const desk = JSON.parse(store.prepare(`select snapshot from streams where id = 'desk'`).pluck().get());
      expect(desk.context).toMatchObject({ seated: [], line: [], lane: null, laneLine: [] });
      expect(readdirSync(layout.workspaces)).toEqual([]);
      return { items, attempts, landed };
    },
  };
}
