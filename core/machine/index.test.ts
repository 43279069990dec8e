import { runInNewContext } from 'node:vm';
import { rolldown } from 'rolldown';
import { expect, test } from 'vitest';

test('the main entry bundles for a browser from this folder alone, and runs without Node', async () => {
  const bundle = await rolldown({ input: `${import.meta.dirname}/index.ts`, platform: 'browser' });
  const { output } = await bundle.generate({ format: 'iife', name: 'pawl' });
  await bundle.close();
  const [{ code, imports, moduleIds }] = output;
  expect(imports).toEqual([]);
  expect(moduleIds.filter((id) => !/^\0|\/core\/machine\/[\w-]+\.ts$/.test(id))).toEqual([]);

  const page = `${code}
    const door = pawl.defineMachine({
      name: 'door', initial: 'shut', context: null, events: { push: { by: ['guest'], label: 'Push' } },
      states: { shut: { waitsOn: 'person' }, open: { outcome: 'open' } }, rows: [{ from: 'shut', on: 'push', to: 'open' }],
    });
    pawl.step(door, door.initial, { type: 'push', actor: 'guest', at: 0 }).snapshot.state`;
  expect(runInNewContext(page)).toBe('open');
});
