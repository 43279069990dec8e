// Times `pawl import` into a real Kanboard, against making the same writes with one request each.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Kanboard, type KanboardOptions } from '../../adapters/kanboard/index.ts';
import { noKanboard, startKanboard } from '../../adapters/kanboard/testing/server.ts';
import { startCollector } from '../collector/index.ts';
import { moreIsBetter, perSecond, type Result } from './measure.ts';
import { run } from './processes.ts';
import { bin } from './site.ts';

const ROWS = 2000;

const rowOf = (n: number): string =>
  JSON.stringify({
    id: `H-${n}`,
    date: '2024-03-05',
    date_precision: 'day',
    category: 'defect',
    complaint_short: `The total of order ${n} ignores its coupon`,
    verbatim: `The coupon on order ${n} is accepted, but the total stays the same. `.repeat(3),
    source_doc: 'support/2024.md',
    source_section: null,
    resolution_status: n % 2 === 0 ? 'resolved' : 'open',
    repeat_of: n % 10 === 1 ? `H-${n - 1}` : null,
  });

/** The whole command, with its checks before and after. */
async function timeImport(store: string, { url, token, project }: KanboardOptions, folder: string): Promise<number> {
  const agents = { unused: { kind: 'command', argv: ['false'] } };
  const config = { repo: '.', home: 'home', agents, store, kanboard: { url, project, tokenFile: 'token' } };
  writeFileSync(join(folder, 'pawl.yaml'), JSON.stringify(config));
  writeFileSync(join(folder, 'token'), token);
  writeFileSync(join(folder, 'history.jsonl'), Array.from({ length: ROWS }, (_, n) => rowOf(n)).join('\n'));

  async function pawlImport(count: string, ...flags: string[]): Promise<void> {
    const argv = [bin, 'import', 'history.jsonl', '--manifest', 'manifest.json', '--json', ...flags];
    const { stdout } = await run(process.execPath, argv, { cwd: folder });
    if ((JSON.parse(stdout) as Record<string, number>)[count] !== ROWS) throw new Error(`Not all ${count}: ${stdout}`);
  }

  await pawlImport('rows', '--write-manifest');
  const collector = await startCollector(join(folder, 'pawl.yaml'));
  try {
    const rate = await perSecond(ROWS, () => pawlImport('created'));
    await pawlImport('unchanged');
    return rate;
  } finally {
    await collector.close();
  }
}

/** Copies the imported cards to another Kanboard. Only the writes are timed: it checks nothing and keeps no store. */
async function timeOneByOne(from: Kanboard, to: Kanboard): Promise<number> {
  const tasks = await from.attempt(({ id }) => from.api('searchTasks', { project_id: id, query: '' }));
  const cards = await Promise.all(
    tasks.map(async (task) => ({
      task,
      values: await from.api('getTaskMetadata', { task_id: task.id }),
      comments: await from.api('getAllComments', { task_id: task.id }),
    })),
  );
  const { id: project_id, columns } = await to.attempt(async (project) => project);
  return perSecond(cards.length, async () => {
    for (const { task, values, comments } of cards) {
      const { reference, title, description, is_active } = task;
      const column_id = columns[is_active ? 'Filed' : 'Resolved'];
      const task_id = await to.api('createTask', { project_id, column_id, reference, title, description });
      await to.api('saveTaskMetadata', { task_id, values });
      if (!is_active) await to.api('closeTask', { task_id });
      for (const { comment } of comments) await to.api('createComment', { task_id, user_id: 0, content: comment });
    }
  });
}

async function compare(store: string): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  const servers = await Promise.all([startKanboard(), startKanboard()]);
  const [imported, copied] = [servers[0].newProject(), servers[1].newProject()];
  const [from, to] = [new Kanboard(imported), new Kanboard(copied)];
  try {
    const ours = await timeImport(store, imported, folder);
    const peer = await timeOneByOne(from, to);
    return moreIsBetter({ name: `import-${store}`, ours, peer, peerName: 'one call per write', unit: 'rows/s' });
  } finally {
    await Promise.all([from.close(), to.close(), ...servers.map((server) => server.stop())]);
    rmSync(folder, { recursive: true });
  }
}

export async function importResults(): Promise<Result[]> {
  if (!noKanboard) return [await compare('sqlite'), await compare('kanboard')];
  console.error('Skipped, since there is no Kanboard. `.ci/install-kanboard` installs one.');
  return [];
}
