// `npm run canary`: the three paths of a supervised run through the built programs, and again with each of 11 crashes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { sandboxProblem } from '../../../adapters/sandbox/index.ts';
import { boundaries, uncrashed } from './cases.ts';
import { trial } from './trial.ts';

const { values, positionals: only } = parseArgs({
  allowPositionals: true,
  options: { json: { type: 'boolean' }, evidence: { type: 'string', default: '.canary' } },
});
const nameOf = ({ boundary, path }) => String(boundary ?? path);
const cases = [...uncrashed, ...boundaries].filter((each) => only.length === 0 || only.includes(nameOf(each)));
if (cases.length < only.length) throw new Error('A case is one of code, gate, task, or a boundary from 1 to 11.');

const folder = resolve(values.evidence);
mkdirSync(folder, { recursive: true });
const sandbox = (await sandboxProblem()) === null;
if (!sandbox) console.error('No sandbox works here, so the gates run without one.');

const results = await pLimit(3).map(cases, async (each) => {
  const evidence = await trial(each, { sandbox });
  writeFileSync(join(folder, `${nameOf(each)}.json`), JSON.stringify(evidence, null, 2));
  const verdict = evidence.converged ? 'converged' : `FAILED ${JSON.stringify(evidence.actual)}`;
  console.error(`${nameOf(each).padStart(4)}  ${String(each.says)}: ${verdict}`);
  return evidence;
});

console.error(`The evidence is in ${folder}.`);
const rows = results.flatMap(({ boundary, converged }) => (boundary ? [{ boundary, converged }] : []));
if (values.json) console.log(JSON.stringify(rows));
process.exitCode = results.every(({ converged }) => converged) ? 0 : 1;
