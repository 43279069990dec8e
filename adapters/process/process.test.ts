import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { runGroup } from './group.ts';
import { identify, isAlive, sightWithPs, signalProcess } from './identity.ts';

/** Runs a script that prints the id of a descendant, and gives that descendant. */
function start(script, rest = {}) {
  const stop = new AbortController();
  let onStdout;
  const descendant = new Promise((resolve) => (onStdout = (pid) => resolve(identify(Number(pid)))));
  const ignore = () => {};
  const command = { argv: ['sh', '-c', script], cwd: '/', env: { PATH: process.env.PATH }, signal: stop.signal };
  const exit = runGroup({ ...command, onStart: ignore, onStdout, onStderr: ignore, ...rest });
  return { stop, descendant, exit };
}

test('a group that ignores SIGTERM is killed', async () => {
  const { stop, descendant, exit } = start('trap "" TERM; sleep 600 & echo $!; wait');
  const sleeper = await descendant;
  expect(isAlive(sleeper)).toBe(true);
  stop.abort();
  expect(await exit).toEqual({ code: null, signal: 'SIGKILL', aborted: true });
  await expect.poll(() => isAlive(sleeper)).toBe(false);
});

test('a tool behind a wrapper script gets its time to clean up', async () => {
  let printed = '';
  const tool = `trap "sleep 0.2; echo clean; exit" TERM; echo ready; while :; do sleep 0.1; done`;
  const { stop, exit } = start(`sh -c '${tool}' & wait`, { onStdout: (chunk) => (printed += chunk) });
  await expect.poll(() => printed).toBe('ready\n');
  stop.abort();
  await exit;
  expect(printed).toBe('ready\nclean\n');
});

test('what a command leaves in the background ends with it, and input that it never reads does no harm', async () => {
  const { descendant, exit } = start('sleep 600 & echo $!', { input: 'x'.repeat(1e6) });
  expect(await exit).toEqual({ code: 0, signal: null, aborted: false });
  const sleeper = await descendant;
  await expect.poll(() => isAlive(sleeper)).toBe(false);
});

test('a descendant that left the group with the pipes does not hold up the exit', async () => {
  const escape = `const c = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    c.unref(); console.log(String(c.pid))`;
  const { descendant, exit } = start('', { argv: [process.execPath, '-e', escape] });
  const sleeper = await descendant;
  onTestFinished(() => signalProcess(sleeper, 'SIGKILL'));
  expect([(await exit).code, isAlive(sleeper)]).toEqual([0, true]);
});

test('a program gets its input and its variables whole', async () => {
  let printed = '';
  const argv = [process.execPath, '-p', `process.env['app.mode'] + fs.readFileSync(0)`];
  await start('', { argv, env: { 'app.mode': 'on' }, input: '\n a\\\n', onStdout: (chunk) => (printed += chunk) }).exit;
  expect(printed).toBe('on\n a\\\n\n');
});

test('a program never starts if its parent is killed before the group is on record', async () => {
  const root = mkdtempSync(join(tmpdir(), 'pawl-group-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const contents = `import { writeSync } from 'node:fs';
    import { runGroup } from './group.ts';
    const onStart = (leader) => (writeSync(1, JSON.stringify(leader)), process.kill(process.pid, 'SIGKILL'));
    runGroup({ argv: ['touch', 'ran'], cwd: '.', env: process.env, signal: new AbortController().signal, onStart });`;
  const outfile = join(root, 'parent.cjs');
  await build({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, platform: 'node', outfile });
  const leader = JSON.parse(spawnSync(process.execPath, [outfile], { cwd: root, encoding: 'utf8' }).stdout);
  await expect.poll(() => isAlive(leader)).toBe(false);
  expect(readdirSync(root)).toEqual(['parent.cjs']);
});

test.for([
  ['/no/such/program', 127],
  ['/etc/passwd', 126],
])('%s exits %i', async ([program, code]) => {
  expect((await start('', { argv: [program] }).exit).code).toBe(code);
});

test('ps, which macOS relies on, gives the birth of a live process and nothing for one that has gone', async () => {
  let leader;
  await start(':', { onStart: (identity) => (leader = identity) }).exit;
  expect(sightWithPs(leader.pid)).toBeNull();
  expect(sightWithPs(process.pid)).toEqual({ born: expect.stringMatching(/ \d\d:\d\d:\d\d \d{4}$/), zombie: false });
});
