// npm run bench -- [--json] [--all | SUITE…]
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import type { Result } from './measure.ts';
import { headline, suites } from './suites.ts';

/** Each suite has a process of its own, so that none inherits another's heap, compiled code or failure. */
async function measure(name: string): Promise<Result[]> {
  console.error(`Measuring ${name}.`);
  // Either would slow every start of Node alike, and so flatter the ratios.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };
  const child = fork(new URL('suite.ts', import.meta.url), [name], { env, stdio: ['ignore', 2, 2, 'ipc'] });
  const results: Result[] = [];
  child.on('message', (result) => results.push(result as Result));
  const [code] = await once(child, 'close');
  if (code !== 0) {
    console.error(`The suite "${name}" failed.`);
    process.exitCode = 1;
  }
  return results;
}

const options = { json: { type: 'boolean' }, all: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(suites, name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". The suites are: ${Object.keys(suites).join(', ')}.`);
  process.exit(2);
}

execFileSync(process.execPath, ['.config/build.mjs'], { stdio: ['ignore', 2, 2] });
const results: Result[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(values.all ? suites : headline)) {
  results.push(...(await measure(name)));
}

const rounded = (value: number): number => Number(value.toPrecision(3));
const table = results.map((row) => ({
  ...row,
  ours: rounded(row.ours),
  peer: rounded(row.peer),
  ratio: rounded(row.ratio),
}));
if (values.json) console.log(JSON.stringify(results));
else console.table(table);
