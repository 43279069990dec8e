import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { notary } from '../../../adapters/artifacts/index.ts';
import { loadConfig } from '../../../adapters/config/index.ts';
import { noKanboard, startKanboard } from '../../../adapters/kanboard/testing/server.ts';
import { noPostgres, startPostgres } from '../../../adapters/sql/testing/postgres.ts';
import { commitOf } from '../../../properties/store/testing/commits.ts';
import { openSqlStore } from '../storage.ts';
import { bin, world } from '../testing/world.ts';
import { backUp } from './backup.ts';
import { restore } from './restore.ts';

const run = ({ configFile }, ...args) =>
  new Promise((resolve) =>
    execFile(process.execPath, [bin, ...args, '--config', configFile, '--json'], (_, out) => resolve(JSON.parse(out))),
  );
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

describe('a backup taken while an agent runs', () => {
  const cleanUps = [];
  let source, artifact, folder, rejected, running, server;
  beforeAll(async () => {
    source = await world({ deploy: undefined }, { atEnd: (cleanUp) => cleanUps.push(cleanUp) });
    server = noPostgres ? null : await startPostgres();
    rejected = await source.file('reviewer: reject Unclear', { title: 'Checkout crashes' });
    running = await source.file('builder: mark begun; await never');
    const stopped = async () => (await source.item(rejected)).reason === 'review-rejected';
    await vi.waitUntil(async () => source.marked('begun') && stopped(), { timeout: 90_000, interval: 100 });
    artifact = await notary(join(source.home, 'keys')).sign({ sound: true });
    folder = join(source.root, 'backup');
    expect(await run(source, 'backup', folder)).toMatchObject({ folder, items: 2 });
  });
  afterAll(() => Promise.all([server?.stop(), ...cleanUps.map((cleanUp) => cleanUp())]));

  const empty = (settings, options) =>
    world({ repo: source.repo.origin, deploy: undefined, ...settings }, { start: false, ...options });

  async function expectWhole(target) {
    await target.start();
    const brief = `/items/${rejected}/attempts/${rejected}-a1/brief`;
    for (const path of [`/items/${rejected}/history`, `/items/${rejected}/diff`, brief]) {
      expect(await target.get(path)).toEqual(await source.get(path));
    }
    expect((await target.get('/items?q=crash')).items).toMatchObject([{ id: rejected, reason: 'review-rejected' }]);
    expect((await target.get('/items')).items.map(({ id }) => id)).toEqual([running, rejected]);
    expect(await notary(join(target.home, 'keys')).open(artifact)).toEqual({ sound: true });
    await target.until(running, 'interrupted');
    expect(target.launches()).toEqual([]);
  }

  test('is private, and holds no credential', () => {
    const { token } = JSON.parse(fs.readFileSync(join(source.home, 'attempts', `${running}-a1`, 'spec.json'), 'utf8'));
    expect([folder, ...filesIn(folder)].filter((path) => fs.statSync(path).mode & 0o077)).toEqual([]);
    const texts = filesIn(folder).flatMap((path) => (fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : []));
    expect(texts.filter((text) => text.includes(token) || text.includes(source.token))).toEqual([]);
  });

  test('comes back into SQLite, launches nothing, and overwrites nothing', async () => {
    const target = await empty();
    expect(await run(target, 'restore', folder)).toMatchObject({ items: 2 });
    expect(await run(target, 'restore', folder)).toMatchObject({ error: { code: 'store-not-empty' } });
    await expect(backUp(loadConfig(target.configFile), folder)).rejects.toMatchObject({ code: 'backup-exists' });
    await expectWhole(target);
  });

  async function expectRoundTrip(target) {
    await restore(loadConfig(target.configFile), folder);
    await expectWhole(target);
    await backUp(loadConfig(target.configFile), join(target.root, 'again'));
    const back = await empty();
    await restore(loadConfig(back.configFile), join(target.root, 'again'));
    await expectWhole(back);
  }

  test.skipIf(noPostgres)('goes into PostgreSQL, and out again', async () => {
    await expectRoundTrip(await empty({ store: await server.newDatabase() }));
  });

  test.skipIf(noKanboard)('goes into Kanboard, and out again', async () => {
    const kanboard = await startKanboard();
    onTestFinished(() => kanboard.stop());
    const settings = { store: 'kanboard', kanboard: { url: kanboard.url, tokenFile: './token' } };
    await expectRoundTrip(await empty(settings, { beside: { token: kanboard.token } }));
  });

  test.each(['sqlite', ...(noPostgres ? [] : ['postgres'])])('sees one moment of a store on %s', async (kind) => {
    const config = { home: join(source.root, 'moment'), store: kind === 'sqlite' ? kind : await server.newDatabase() };
    const [writer, reader] = [await openSqlStore(config), await openSqlStore(config)];
    onTestFinished(() => Promise.all([writer.close(), reader.close()]));
    await Promise.all(['a', 'b'].map((id) => writer.commit(commitOf(id, 1))));
    const revisions = [];
    for await (const { stream } of reader.dump()) {
      revisions.push(stream.revision);
      await writer.commit(commitOf('b', revisions.length + 1));
    }
    expect(revisions).toEqual([1, 1]);
  });

  test.each([
    ['cut short', 'backup-damaged', (at) => fs.truncateSync(join(at, 'streams.jsonl'), 100)],
    ['without its commits', 'backup-damaged', (at) => fs.rmSync(join(at, 'commits.bundle'))],
    ['without its manifest', 'backup-damaged', (at) => fs.rmSync(join(at, 'manifest.json'))],
    ['from a later version', 'backup-too-new', (at) => fs.writeFileSync(join(at, 'manifest.json'), '{"version":99}')],
  ])('is refused when it is %s, as %s, and nothing is written', async (how, code, spoil) => {
    const [copy, home] = [join(source.root, how), join(source.root, 'untouched')];
    fs.cpSync(folder, copy, { recursive: true });
    spoil(copy);
    await expect(restore({ ...loadConfig(source.configFile), home }, copy)).rejects.toMatchObject({ code });
    expect(fs.existsSync(home)).toBe(false);
  });
});
