import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { followJournal } from './follow.ts';

const writer = '/lib/systemd/systemd-journal-remote';

function follow(argv, from) {
  const stop = new AbortController();
  const got = { messages: [], reached: null };
  const store = async (reports, reached) => {
    got.messages.push(...reports.map(({ message }) => message));
    got.reached = reached ?? got.reached;
  };
  const options = { argv, units: ['shop.service'], priority: 'err', cwd: '.', skip: expect.unreachable };
  const done = followJournal({ ...options, from, store, signal: stop.signal });
  onTestFinished(() => stop.abort());
  return { got, done, stop: () => (stop.abort(), done) };
}

test.skipIf(!process.env.CI && !existsSync(writer))(
  'the real journalctl is followed, and resumed (needs systemd-journal-remote)',
  async () => {
    const folder = mkdtempSync(join(tmpdir(), 'pawl-journal-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    let clock = 1_714_557_600;
    const log = (messages, unit = 'shop.service') => {
      const entry = (message) =>
        `__REALTIME_TIMESTAMP=${++clock}000000\n__MONOTONIC_TIMESTAMP=${clock}\n_BOOT_ID=${'b'.repeat(32)}\n_SYSTEMD_UNIT=${unit}\nPRIORITY=3\nMESSAGE=${message}\n\n`;
      execFileSync(writer, ['-o', join(folder, 'a.journal'), '-'], {
        input: messages.map(entry).join(''),
        stdio: 'pipe',
      });
    };
    const argv = ['journalctl', '--directory', folder];
    const long = 'x'.repeat(5_000);

    log(['before Pawl', long]);
    const first = follow(argv, { since: clock * 1000 });
    await expect.poll(() => first.got.messages).toEqual([long]);
    log(['of another unit'], 'other.service');
    log(['live']);
    await expect.poll(() => first.got.messages).toEqual([long, 'live']);
    await first.stop();

    const missed = Array.from({ length: 25 }, (_, index) => `missed ${index}`);
    log(missed);
    const second = follow(argv, first.got.reached);
    await expect.poll(() => second.got.messages).toEqual(missed);
    await second.stop();
  },
);

test('a follower that ends, or may not read the journal, is a failure', async () => {
  const saying = (text, then) => follow(['sh', '-c', `echo '${text}' >&2; ${then}`], { since: 0 }).done;
  await expect(saying('Failed to seek', 'exit 1')).rejects.toThrow('Failed to seek');
  await expect(saying('You are currently not seeing messages', 'exec sleep 600')).rejects.toThrow('not seeing');
  await expect(follow(['/no/journalctl'], { since: 0 }).done).rejects.toThrow('ENOENT');
});
