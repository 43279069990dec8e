// Planned work from the built CLI, against a real collector.
import { execFile } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../../../adapters/git/testing/project.ts';
import { bin, world } from '../../collector/testing/world.ts';

const cli =
  ({ configFile, root }) =>
  (...words) =>
    new Promise((resolve) =>
      execFile(
        process.execPath,
        [bin, ...words, '--json', '--config', configFile],
        { cwd: root },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, json: JSON.parse(stdout), stderr }),
      ),
    );

test('a folder of intents is filed once, however often it is imported, and a bad file stops it whole', async () => {
  const pawl = await world();
  const run = cli(pawl);
  const titles = async () =>
    (await pawl.get('/items')).items.map(({ title, state }) => `${title}: ${state}`).toSorted();

  write(pawl.root, {
    'plans/README.md': '# About this folder',
    'plans/export.md': '\uFEFF# Export\r\n\r\n## Acceptance\r\n- It opens\r\n',
    'plans/later/gifts.MD': '---\nid: gifts\nidea: true\n---\n# Gift cards\n',
    'plans/bad.md': '---\npriority: soon\n---\n# Bad\n',
  });
  expect(await run('intent', 'import', 'plans')).toMatchObject({
    code: 1,
    json: { error: { message: expect.stringContaining('bad.md') } },
  });
  expect(await titles()).toEqual([]);

  write(pawl.root, { 'plans/bad.md': '# Mended\n' });
  expect((await run('intent', 'import', 'plans')).json).toEqual({ created: 3, unchanged: 0, conflicted: 0 });

  write(pawl.root, { 'plans/export.md': '# Export\n\n## Acceptance\n- It opens\n', 'plans/bad.md': '# Edited\n' });
  renameSync(join(pawl.root, 'plans/later/gifts.MD'), join(pawl.root, 'plans/gifts.md'));
  expect(await run('intent', 'import', './plans/')).toMatchObject({
    code: 1,
    json: { created: 0, unchanged: 2, conflicted: 1 },
  });
  expect((await run('intent', 'import', 'plans/export.md')).json).toMatchObject({ created: 0, unchanged: 1 });
  expect(await titles()).toEqual(['Export: planned', 'Gift cards: idea', 'Mended: planned']);
  expect(pawl.launches()).toEqual([]);
});

test('an idea is refined into a plan, and research ends in a report', async () => {
  const pawl = await world();
  const run = cli(pawl);
  const { intent } = (await run('intent', 'add', 'Gift cards', '--idea')).json;
  expect((await run('do', intent.id, 'refine', '--follow')).json).toMatchObject({
    id: intent.id,
    state: 'planned',
    title: 'A plan',
  });
  const { research } = (await run('intent', 'research', 'Why is it slow?', '--follow')).json;
  expect(research).toMatchObject({
    state: 'resolved',
    resolution: { evidence: 'Scripted report.' },
    deployedCommit: null,
  });
  expect(pawl.launches()).toEqual(['planner', 'researcher']);
});
