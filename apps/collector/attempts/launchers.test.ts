// One suite for both launchers.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { write } from '../../../adapters/git/testing/project.ts';
import { userManagerAnswers } from '../../../adapters/systemd/index.ts';
import { readJson } from '../../runner/files.ts';
import { signedIn } from '../../runner/folder.ts';
import { canary, chooseLauncher, launchers } from './launchers.ts';
import { changed, linger, rig } from './testing/rig.ts';

const noManager = !process.env.CI && !(await userManagerAnswers());

afterEach(() => vi.unstubAllEnvs());

describe.for(['process', 'systemd'])('the %s launcher', (launcher) => {
  const check = test.skipIf(launcher === 'systemd' && noManager);

  check('passes the canary, and rejects a program that is missing', async () => {
    await canary(launchers[launcher]);
    const launch = { id: `missing-${process.pid}`, argv: ['/no/such/program'], output: '/dev/null', limitMs: 60_000 };
    await expect(launchers[launcher].start(launch)).rejects.toThrow('/no/such/program');
  });

  check('runs an agent once, however often it is launched', async () => {
    const it = await rig(`echo run >> "$OUT/runs"; cat > b.txt; ${changed}`, { launcher });
    await Promise.all([it.attempts.launch(it.order()), it.attempts.launch(it.order())]);
    const report = await it.run();
    await it.attempts.launch(it.order());

    expect(report).toMatchObject({ type: 'built', base: it.repo.first, result: { outcome: 'changed' } });
    expect(it.show(report.commit, 'b.txt')).toBe((await it.attempts.readBrief(it.attempt)).text.trim());
    expect(readJson(it.folder.receipt).launcher).toBe(launcher);
    expect([it.read('runs'), it.table.claims.length, it.told().length]).toEqual(['run', 1, 1]);
  });

  check('starts nothing from a second runner, while the first works or after it has ended', async () => {
    const it = await rig(`echo run >> "$OUT/runs"; echo new > b.txt; ${linger}; ${changed}`, { launcher });
    const start = vi.spyOn(launchers[launcher], 'start');
    await it.attempts.launch(it.order());
    const [[launch]] = start.mock.calls;
    start.mockRestore();
    await it.lingering();

    const second = await launchers[launcher].start(launch);
    // systemd refuses the name, and so gives the first runner again.
    if (launcher === 'process') await expect.poll(() => launchers[launcher].running(second)).toBe(false);
    it.go();
    const report = await it.report();
    await expect.poll(() => launchers[launcher].running(second)).toBe(false);
    const third = await launchers[launcher].start(launch);
    await expect.poll(() => launchers[launcher].running(third)).toBe(false);

    expect(it.table.claims.length).toBeGreaterThan(1);
    expect([it.read('runs'), signedIn(it.folder).length, it.show(report.commit, 'b.txt')]).toEqual(['run', 1, 'new']);
  });

  check("gives the agent the collector's PATH, and its credentials to git alone", async () => {
    const it = await rig(`env > "$OUT/env"; own-tool > b.txt; ${changed}`, { launcher });
    // git reaches the remote only through this stand-in for ssh, and only with the agent's socket.
    const ssh = `#!/bin/sh\n[ "$SSH_AUTH_SOCK" = "${it.root}/agent" ] && exec sh -c "$2"\n`;
    write(it.root, { 'bin/own-tool': '#!/bin/sh\necho found\n', 'bin/own-ssh': ssh }, 0o755);
    it.configure({ repo: `remote.invalid:${it.repo.origin}` });
    vi.stubEnv('PATH', `${it.root}/bin:${process.env.PATH}`);
    vi.stubEnv('GIT_SSH_COMMAND', 'own-ssh');
    vi.stubEnv('GIT_SSH_VARIANT', 'simple');
    vi.stubEnv('SSH_AUTH_SOCK', `${it.root}/agent`);
    vi.stubEnv('STRAY_KEY', 'stray');

    expect(it.show((await it.run()).commit, 'b.txt')).toBe('found');
    expect(it.read('env')).toContain('PAWL_ATTEMPT=item.1');
    expect(it.read('env')).not.toMatch(/SSH|STRAY_KEY|XDG_RUNTIME_DIR/);
    expect(existsSync(it.folder.variables)).toBe(false);
  });

  check('ends the whole group on a stop, and keeps the work', async () => {
    const it = await rig(`echo half > b.txt; ${linger}`, { launcher });
    await it.attempts.launch(it.order());
    const alive = await it.lingering();
    await it.attempts.stop(it.live(true));
    const report = await it.report();

    expect(report).toMatchObject({ fault: 'interrupted', detail: 'The agent was stopped.' });
    expect(it.show(report.commit, 'b.txt')).toBe('half');
    await expect.poll(alive).toBe(false);
    await it.attempts.stop(it.live(true));
  });

  check('ends an agent at its deadline', async () => {
    const it = await rig('sleep 600', { launcher, agent: { timeout: '200ms' } });
    expect(await it.run()).toMatchObject({ fault: 'timed-out', commit: it.repo.first });
  });

  check('ends what a killed runner left running, and keeps the work', async () => {
    const it = await rig(`echo half > b.txt; ${linger}`, { launcher });
    await it.attempts.launch(it.order());
    it.attempts.watch(it.live(false));
    const alive = await it.lingering();
    expect(await it.attempts.inspect(it.live(true))).toBeNull();
    it.signal('SIGKILL');
    const report = await it.report();

    expect(report).toMatchObject({ fault: 'interrupted', detail: 'The runner ended without a result.' });
    expect(it.show(report.commit, 'b.txt')).toBe('half');
    expect(it.git('for-each-ref', '--points-at', report.commit)).toContain('refs/pawl/');
    expect(await it.attempts.inspect(it.live(true))).toEqual(report);
    expect(it.table.claims).toHaveLength(1);
    await expect.poll(alive).toBe(false);
  });

  check('follows the collector to a new port, before the claim and after it', async () => {
    const it = await rig(`echo new > b.txt; ${linger}; ${changed}`, { launcher });
    await it.stopCollector();
    await it.attempts.launch(it.order());
    await expect.poll(() => signedIn(it.folder)).toHaveLength(1);
    expect(existsSync(it.folder.workspace)).toBe(false);

    await it.startCollector();
    await it.lingering();
    await it.stopCollector();
    it.go();
    await expect.poll(() => existsSync(it.folder.report)).toBe(true);
    await it.startCollector();
    expect(await it.report()).toMatchObject({ type: 'built' });
  });

  check('touches nothing when the claim is refused', async () => {
    const it = await rig('touch "$OUT/ran"', { launcher });
    it.table.holder = 'another';
    expect(await it.run()).toMatchObject({ fault: 'admission-failed' });
    expect(readdirSync(it.home)).not.toContain('workspaces');
    expect([it.folder.log, join(it.root, 'ran')].filter((path) => existsSync(path))).toEqual([]);
  });

  check('withdraws a launch that failed, so that a runner which started anyway claims nothing', async () => {
    const it = await rig('touch "$OUT/ran"', { launcher });
    const start = vi.spyOn(launchers[launcher], 'start').mockRejectedValue(new Error('No answer.'));
    const report = await it.attempts.launch(it.order());
    const [[launch]] = start.mock.calls;
    start.mockRestore();
    const late = await launchers[launcher].start(launch);
    await expect.poll(() => launchers[launcher].running(late)).toBe(false);

    expect(report).toMatchObject({ fault: 'admission-failed', detail: 'No answer.' });
    expect(await it.attempts.launch(it.order())).toEqual(report);
    expect(it.table.claims).toEqual([]);
  });
});

describe.skipIf(noManager)('with a systemd user manager', () => {
  const show = (unit, ...properties) =>
    execFileSync('systemctl', ['--user', 'show', unit, `--property=${properties.join()}`], { encoding: 'utf8' });

  test('auto chooses it', async () => {
    expect((await chooseLauncher('auto')).name).toBe('systemd');
  });

  test('a unit is bounded, shows no secret, and takes with it a descendant that left the group', async () => {
    const it = await rig(`setsid ${linger}; ${changed}`, { launcher: 'systemd' });
    await it.attempts.launch(it.order());
    const alive = await it.lingering();
    const unit = readJson(it.folder.receipt).handle;

    expect(unit).toMatch(/^pawl-item-1-\w{8}\.service$/);
    expect(show(unit, 'Type', 'Restart', 'RuntimeMaxUSec', 'TimeoutStopUSec').trim().split('\n').sort()).toEqual([
      'Restart=no',
      'RuntimeMaxUSec=1h 15min',
      'TimeoutStopUSec=1min',
      'Type=exec',
    ]);
    expect(show(unit, 'ExecStart', 'Environment', 'Description')).not.toContain(readJson(it.folder.spec).token);
    it.go();
    await it.report();
    await expect.poll(alive).toBe(false);
    await expect.poll(() => show(unit, 'LoadState')).toContain('not-found');
  });

  test('a unit that is stopped from outside is interrupted, although systemd calls it a success', async () => {
    const it = await rig(`echo half > b.txt; ${linger}`, { launcher: 'systemd' });
    await it.attempts.launch(it.order());
    await it.lingering();
    execFileSync('systemctl', ['--user', 'stop', '--no-block', readJson(it.folder.receipt).handle]);
    const report = await it.report();
    expect([report.fault, it.show(report.commit, 'b.txt')]).toEqual(['interrupted', 'half']);
  });

  test('the hard deadline ends a program that does not end itself', async () => {
    const launch = { id: `late-${process.pid}`, argv: ['/bin/sleep', '600'], output: '/dev/null', limitMs: 1000 };
    const unit = await launchers.systemd.start(launch);
    await expect.poll(() => launchers.systemd.running(unit), { interval: 300 }).toBe(false);
  });
});

test('with no user manager, auto chooses the process launcher and systemd fails admission', async () => {
  const it = await rig(changed, { launcher: 'systemd' });
  vi.stubEnv('XDG_RUNTIME_DIR', it.root);
  vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', `unix:path=${it.root}/bus`);
  expect((await chooseLauncher('auto')).name).toBe('process');
  expect(await it.attempts.launch(it.order())).toMatchObject({
    fault: 'admission-failed',
    detail: expect.stringContaining('systemd-run failed'),
  });
});
