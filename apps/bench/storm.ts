// A storm of errors against a real collector, while a reader asks for what the board shows. Linux only.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { controlClient, type ControlClient } from '../../adapters/control/index.ts';
import type { Item } from '../../core/item/index.ts';
import { median, milliseconds, within, type Result } from './measure.ts';
import { bin } from './site.ts';

const EVENTS = 100_000;
const FINGERPRINTS = 100;
const BATCH = 500;
const SENDERS = 4;
const MOST_MEGABYTES = 300;
const SLOWEST_REFRESH_MS = 1_000;
const SECRET = 'the-secret-of-a-benchmark';

const entryOf = (n: number): string =>
  JSON.stringify({
    __CURSOR: `i=${n}`,
    __REALTIME_TIMESTAMP: `${Date.now()}000`,
    PRIORITY: '3',
    _SYSTEMD_UNIT: `shop-${n % FINGERPRINTS}.service`,
    MESSAGE: `TypeError: order ${n} of c${n}@example.com has no total\n    at total (/srv/shop/cart.js:7:3)`,
  });

function prepare(folder: string): void {
  const monitors = { logs: { kind: 'journal', secretFile: 'secret' } };
  const agents = { unused: { kind: 'command', argv: ['false'] } };
  writeFileSync(join(folder, 'pawl.yaml'), JSON.stringify({ repo: '.', home: 'home', agents, monitors }));
  writeFileSync(join(folder, 'secret'), SECRET);
  writeFileSync(join(folder, 'cart.js'), '');
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@localhost'];
  for (const words of ['init --initial-branch=main', 'add cart.js', 'commit --message=Start']) {
    execFileSync('git', [...identity, ...words.split(' ')], { cwd: folder });
  }
}

async function storm(port: string): Promise<void> {
  const starts = Array.from({ length: EVENTS / BATCH }, (_, batch) => batch * BATCH).values();
  async function send(): Promise<void> {
    for (const start of starts) {
      const body = Array.from({ length: BATCH }, (_, n) => entryOf(start + n)).join('\n');
      const request = { method: 'POST', headers: { authorization: `Bearer ${SECRET}` }, body };
      const answer = await (await fetch(`http://127.0.0.1:${port}/hooks/logs`, request)).text();
      if (answer !== JSON.stringify({ stored: BATCH })) throw new Error(`A batch was answered ${answer}`);
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, send));
}

/** How long each refresh of the monitors page took. */
async function readDuring(api: ControlClient, work: Promise<unknown>): Promise<number[]> {
  const over = work.then(() => true);
  const readings: number[] = [];
  do readings.push(await milliseconds(() => Promise.all([api.get('/findings'), api.get('/board/monitors')])));
  while (!(await Promise.race([over, sleep(250, false)])));
  return readings;
}

async function measure(folder: string, pid: number): Promise<Result[]> {
  const api = controlClient({ home: join(folder, 'home') });
  try {
    const storming = milliseconds(() => storm(readFileSync(join(folder, 'home/control-api.port'), 'utf8')));
    const readings = await readDuring(api, storming);
    const { items } = await api.get<{ items: Item[] }>('/items?kind=signal&limit=1000');
    const exact = items.length === FINGERPRINTS && items.every(({ count }) => count === EVENTS / FINGERPRINTS);
    if (!exact) throw new Error(`Counts were lost: ${items.map(({ count }) => count).join(' ')}`);
    console.error(`All ${EVENTS} were counted, in ${Math.round((await storming) / 1000)} s.`);

    const [, kibibytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))!;
    return [
      within('storm-peak-memory', (Number(kibibytes) * 1024) / 1e6, MOST_MEGABYTES, 'MB'),
      within('storm-board-median', median(readings), SLOWEST_REFRESH_MS, 'ms'),
      within('storm-board-worst', Math.max(...readings), SLOWEST_REFRESH_MS, 'ms'),
    ];
  } finally {
    await api.close();
  }
}

export async function stormResults(): Promise<Result[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  prepare(folder);
  const collector = spawn(process.execPath, [bin, 'serve'], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = once(collector, 'close');
  try {
    while (!existsSync(join(folder, 'home/control-api.port')) && collector.exitCode === null) await sleep(50);
    return await measure(folder, collector.pid!);
  } finally {
    collector.kill();
    await ended;
    rmSync(folder, { recursive: true });
  }
}
