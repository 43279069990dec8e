import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';

const pawl = `${import.meta.dirname}/../../dist/bin/pawl.js`;

test('`pawl check --mutants` finishes, every rule holds, every row is taken and every mutant dies', async () => {
  const { stdout, stderr } = await new Promise((resolve) =>
    execFile(process.execPath, [pawl, 'check', '--mutants', '--json'], (_, stdout, stderr) =>
      resolve({ stdout, stderr }),
    ),
  );
  const report = JSON.parse(stdout);
  expect(report.error).toBeUndefined();
  expect(report.stories.unmet).toEqual([]);
  expect(report.failures).toEqual([]);
  expect(report.worlds.filter(({ complete }) => !complete)).toEqual([]);
  expect(report.rules.filter(({ holds }) => holds !== true)).toEqual([]);
  expect(report.untaken).toEqual([]);
  expect(report.mutants.survivors).toEqual([]);
  expect(report.mutants.wronglyListed).toEqual([]);
  expect(stderr).toMatch(/of \d+ states/);
}, 900_000);
