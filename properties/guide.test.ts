// Follows docs/library.md as a reader would, in an empty folder, against the built package.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';

const root = resolve(import.meta.dirname, '..');
const page = readFileSync(join(root, 'docs/library.md'), 'utf8');
const block = (name) => page.match(new RegExp(`\`\`\`\\w+ ${name}\\n(.*?)\`\`\``, 's'))[1];

const cwd = mkdtempSync(join(tmpdir(), 'pawl-guide-'));
afterAll(() => rmSync(cwd, { recursive: true }));
mkdirSync(join(cwd, 'node_modules'));
symlinkSync(root, join(cwd, 'node_modules/pawl'));
for (const name of ['zod', 'hono', '@hono'])
  symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name));

const write = (name, text) => writeFileSync(join(cwd, name), text);
const node = (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const pawl = (...args) => node(join(root, 'dist/bin/pawl.js'), ...args);
const mended = block('refund.mjs').replace(/.*from: 'asked', on: 'ask'.*\n/, block('mended'));

test('the check finds the counterexample, whose test fails until the row is mended', () => {
  write('refund.mjs', block('refund.mjs'));
  const { status, stdout } = pawl('check', 'refund.mjs');
  expect(status).toBe(1);
  expect(stdout).toContain(block('counterexample'));
  write('pasted.mjs', stdout.match(/As a test:\n(.*\}\);)/s)[1]);
  expect(node('pasted.mjs')).toMatchObject({ status: 1, stdout: expect.stringContaining('paid unapproved') });

  write('refund.mjs', mended);
  expect(node('pasted.mjs').status).toBe(0);
  const passed = pawl('check', 'refund.mjs', '--json');
  expect(passed.status).toBe(0);
  expect(JSON.parse(passed.stdout)).toMatchObject({
    complete: true,
    rules: expect.arrayContaining([{ name: 'large-needs-approval', holds: true }]),
  });
  expect(pawl('check', 'refund.mjs', '--max-states', '2')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('cut short'),
  });
});

test('the stories kill the mutants that the rule leaves', () => {
  write('refund.mjs', mended + block('stories'));
  expect(pawl('check', 'refund.mjs', '--mutants')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Mutants: (\d+) of \1 killed/),
  });
});

test('the table is drawn, and exported', () => {
  write('refund.mjs', mended);
  expect(pawl('diagram', 'refund.mjs', '-o', 'refund.svg').status).toBe(0);
  expect(readFileSync(join(cwd, 'refund.svg'), 'utf8')).toMatch(/^<svg.*state-paying/s);
  write('refund.json', pawl('diagram', 'refund.mjs', '--format', 'xstate').stdout);
  write(
    'actor.mjs',
    `
    import { createActor, createMachine } from '${join(root, 'node_modules/xstate/dist/xstate.cjs.mjs')}';
    import { readFileSync } from 'node:fs';
    import { toXState } from 'pawl/xstate';
    import { refund } from './refund.mjs';
    const actor = createActor(toXState(refund).machine).start();
    actor.send({ type: 'ask', cents: 7, actor: 'customer', at: 0 });
    const { value, context } = actor.getSnapshot();
    console.log(value, context.effects[0].type, Object.keys(createMachine(JSON.parse(readFileSync('refund.json'))).states).length);`,
  );
  expect(node('actor.mjs').stdout).toBe('paying pay 4\n');
});

test.each([
  [['check', 'nowhere.mjs'], /does not exist/],
  [['check', 'empty.mjs'], /exports no table/],
  [['check', 'broken.mjs'], /cannot be loaded/],
  [['diagram', 'wrok'], /no table "wrok".*work/s],
])('pawl %s is bad usage', (args, message) => {
  write('empty.mjs', 'export const nothing = null;');
  write('broken.mjs', 'export const');
  expect(pawl(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

async function start() {
  const server = spawn(process.execPath, ['server.mjs'], {
    cwd,
    env: { PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  const kill = () => (server.kill('SIGKILL'), closed);
  onTestFinished(kill);
  const [port] = await once(server.stdout, 'data');
  const call = async (actor, type, fields) => {
    const url = `http://127.0.0.1:${parseInt(port)}/${actor}/refunds/r1`;
    const response = await (type
      ? fetch(`${url}/${type}`, { method: 'POST', body: JSON.stringify(fields) })
      : fetch(url));
    return [response.status, await response.json()];
  };
  return { call, kill };
}

test('the server lists actions, refuses by name, and loses nothing when it is killed', async () => {
  write('refund.mjs', mended);
  write('server.mjs', block('server.mjs'));
  const first = await start();
  expect((await first.call('customer', 'ask', { cents: 0 }))[0]).toBe(400);
  expect(await first.call('customer', 'ask', { cents: 9_000 })).toEqual([200, { state: 'asked' }]);
  expect(await first.call('customer', 'approve')).toEqual([409, { refusal: 'wrong-actor' }]);
  await first.kill();

  const { call } = await start();
  expect(await call('manager')).toEqual([200, { state: 'asked', actions: ['approve'] }]);
  await call('manager', 'approve');
  await expect.poll(() => call('customer')).toEqual([200, { state: 'refunded', actions: [] }]);
});
