import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { notary } from './index.ts';

function folder() {
  const path = mkdtempSync(join(tmpdir(), 'pawl-keys-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

const claims = { incident: 'inc-gate-1', canary: 'passed' };

test('an artifact outlives its notary, though no private key was written down', async () => {
  const keys = folder();
  expect(await notary(keys).open(await notary(keys).sign(claims))).toEqual(claims);
  expect(readdirSync(keys).map((name) => readFileSync(join(keys, name), 'utf8').split('\n')[0])).toEqual([
    '-----BEGIN PUBLIC KEY-----',
  ]);
});

test('a forged or altered artifact is refused', async () => {
  const ours = notary(folder());
  const [genuine, foreign] = [await ours.sign(claims), await notary(folder()).sign(claims)];
  const [header, payload] = genuine.split('.');
  const forged = [foreign, `${header}.${payload}.${foreign.split('.')[2]}`, `${header}.${payload}.`, `${genuine}.`, ''];
  const altered = Array.from(
    genuine,
    (letter, at) => genuine.slice(0, at) + (letter === 'A' ? 'B' : 'A') + genuine.slice(at + 1),
  );
  for (const artifact of [...forged, ...altered.filter((_, at) => at % 4 === 0), altered.at(-1)])
    expect(await ours.open(artifact)).toBeNull();
});
