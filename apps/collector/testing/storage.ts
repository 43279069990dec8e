// The production storage, engine and importer, with no HTTP and no agent: a launch is only recorded.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { builtInTaxonomy } from '../../../adapters/config/index.ts';
import { desk } from '../../../core/desk/index.ts';
import { host, openEngine } from '../../../core/engine/index.ts';
import { defaultPolicy } from '../../../core/policy.ts';
import { filingOf, listWork, work } from '../../../core/work/index.ts';
import { openStorage } from '../storage.ts';
import { importRows } from '../imports/importer.ts';

const handlers = ({ table }, run) =>
  Object.fromEntries(Object.keys(table.effects).map((type) => [type, { run: run(type) }]));

export async function rig(store, kanboard) {
  const home = mkdtempSync(join(tmpdir(), 'pawl-cards-'));
  const tokenFile = join(home, 'kanboard.token');
  writeFileSync(tokenFile, `${kanboard?.token}\r\n`);
  const config = { home, store, kanboard: kanboard && { ...kanboard, tokenFile, poll: 100 } };
  const policy = () => defaultPolicy;

  const it = {
    launches: [],
    async start(changes = {}) {
      const storage = await openStorage({ ...config, ...changes });
      const record = (type) => (data) => {
        if (type === 'launch') it.launches.push(data);
      };
      const machines = [host(work, handlers(work, record), listWork), host(desk, handlers(desk, record))];
      it.engine = await openEngine({ ...storage, machines, policy, onError() {} });
      it.store = storage.store;
      it.cards = storage.attach({ engine: it.engine, policy, onChange() {} });
      it.stop = () => it.engine.close().then(storage.close);
    },
    async restart(meanwhile = async () => {}, changes) {
      await it.stop();
      await meanwhile();
      await it.start(changes);
    },
    read: (id) => it.engine.read(work, id),
    send: (id, event, actor = 'owner') => it.engine.send(work, id, event, { actor }),
    /** It stays in `filed`, with nothing to keep it from being dispatched. */
    async file(id, given = {}) {
      const filing = filingOf({ kind: 'incident', title: id, type: 'bug', priority: 'P1', ...given });
      const gaps = filing.kind === 'incident' ? [{ name: 'brief', detail: '' }] : [];
      await it.send(id, { type: 'file', id, filing, gaps, idea: false });
    },
    settled: () => expect.poll(() => it.engine.backlog()).toBe(0),
    async import(rows, { dryRun = false, taxonomy = builtInTaxonomy, statuses = {} } = {}) {
      return importRows(it, { taxonomy, import: { statuses } }, { source: 'support', dryRun, rows });
    },
  };
  await it.start();
  onTestFinished(async () => {
    await it.stop();
    rmSync(home, { recursive: true });
  });
  return it;
}
