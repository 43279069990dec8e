// How the time for a family to settle grows with its size: the real tables, engine and SQLite, with instant edges.
import assert from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openSqliteStore } from '../../adapters/sql/sqlite.ts';
import { reportOf, type Order } from '../../core/attempt/index.ts';
import { desk } from '../../core/desk/index.ts';
import { host, openEngine, type Engine, type Hosted } from '../../core/engine/index.ts';
import { defaultPolicy } from '../../core/policy.ts';
import { filingOf, listWork, work, type WorkInput } from '../../core/work/index.ts';
import { interleave, lessIsBetter, milliseconds, type Result } from './measure.ts';

const policy = { ...defaultPolicy, slots: 4, trust: { ...defaultPolicy.trust, 'release-production': 3 } };
const tree = { base: 'a'.repeat(40), commit: 'b'.repeat(40) };

interface Shape {
  readonly fanOut: number;
  readonly levels: number;
}

function resultOf({ item, role }: Order, { fanOut, levels }: Shape): object {
  if (role === 'builder') return { outcome: 'changed', summary: '' };
  if (role === 'reviewer') return { verdict: 'approved', commit: tree.commit, findings: [] };
  if (item.split('.').length === levels) return { decision: 'direct' };
  const children = Array.from({ length: fanOut }, (_, key) => ({
    key: String(key),
    title: 'Part',
    description: '',
    after: [],
  }));
  return { decision: 'split', children };
}

function instantEdges(engine: () => Engine, shape: Shape): Hosted['handlers'] {
  const idle = Object.fromEntries(Object.keys(work.table.effects!).map((name) => [name, { run: () => null }]));
  async function launch(order: Order): Promise<WorkInput> {
    const { item, attempt, role } = order;
    await engine().send(work, item, { type: 'claim', attempt, runner: '', until: Date.now() }, { actor: 'runner' });
    const facts = { attempt, durationMs: 0, usage: null, thread: null, ...tree };
    return { type: reportOf[role], ...facts, result: resultOf(order, shape) } as WorkInput;
  }
  const echo = (type: string): Hosted['handlers'][string] => ({ run: (order: object) => ({ ...order, type }) });
  return { ...idle, launch: { run: launch }, integrate: echo('integrated'), push: echo('landed') };
}

async function millisecondsAnItem(shape: Shape): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  const store = await openSqliteStore(join(folder, 'store.db'));
  const machines = [{ machine: work, handlers: instantEdges(() => engine, shape), listing: listWork }, host(desk, {})];
  const engine: Engine = await openEngine({ store, machines, policy: () => policy });
  try {
    const settled = new Promise<void>((resolve) =>
      engine.subscribe(({ stream, entry }) => stream.id === 'root' && entry.to === 'resolved' && resolve()),
    );
    const filing = filingOf({ kind: 'intent', title: 'The whole' });
    const took = await milliseconds(async () => {
      await engine.send(work, 'root', { type: 'file', id: 'root', filing, gaps: [], idea: false }, { actor: 'owner' });
      await engine.send(work, 'root', { type: 'start' }, { actor: 'owner' });
      await settled;
    });
    const items = (shape.fanOut ** shape.levels - 1) / (shape.fanOut - 1);
    assert.deepEqual(await store.counts(), [{ kind: 'intent', state: 'resolved', count: items }]);
    return took / items;
  } finally {
    await engine.close();
    await store.close();
    rmSync(folder, { recursive: true });
  }
}

/** A ratio of 1 is growth that is exactly linear. */
export async function familyResults(): Promise<Result[]> {
  const trials = [3, 4].map((levels) => () => millisecondsAnItem({ fanOut: 10, levels }));
  const [hundred, thousand] = await interleave(trials, 3);
  const tenThousand = await millisecondsAnItem({ fanOut: 22, levels: 4 });
  const unit = 'ms an item';
  return [
    lessIsBetter({ name: 'family', ours: thousand!, peer: hundred!, peerName: '111 items, not 1,111', unit }),
    lessIsBetter({
      name: 'family-large',
      ours: tenThousand,
      peer: thousand!,
      peerName: '1,111 items, not 11,155',
      unit,
    }),
  ];
}
