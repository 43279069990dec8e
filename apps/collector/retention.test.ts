import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderOf } from '../runner/folder.ts';
import { world } from './testing/world.ts';

test('retention clears what an ended item left, but never an open item’s files or unlanded work', async () => {
  const pawl = await world({ deploy: undefined, retention: '30d' });
  const script = 'builder: echo Working >&2; echo half > half.txt; ask Which';
  const ids = [await pawl.file(script), await pawl.file(script)];
  for (const id of ids) await pawl.until(id, 'needs-input');
  const [open, cancelled] = ids.map((id) => folderOf(pawl.home, `${id}-a1`));
  await pawl.act(ids[1], 'cancel');
  await expect.poll(() => existsSync(cancelled.workspace)).toBe(false);
  await pawl.restart();
  const diff = await pawl.get(`/items/${ids[1]}/diff`);
  expect([existsSync(cancelled.log), diff]).toEqual([true, expect.stringContaining('+half')]);

  pawl.configure({ retention: '1ms' });
  await expect.poll(() => existsSync(cancelled.log)).toBe(false);
  await pawl.restart();
  expect([open.log, open.workspace, cancelled.brief, cancelled.report].filter(existsSync)).toHaveLength(4);
  expect(await pawl.get(`/items/${ids[1]}/diff`)).toBe(diff);
});
