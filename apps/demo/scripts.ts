// The sample shop and the programs around it. They are text, so that the bundle carries them wherever it is installed.

/** The repository. Its bug: a line's quantity is ignored. */
export const shop = {
  'total.mjs': `/** The price of a basket, in cents. */
export const total = (lines) => lines.reduce((sum, line) => sum + line.cents, 0);
`,
  'total.test.mjs': `import assert from 'node:assert/strict';
import { total } from './total.mjs';

assert.equal(total([]), 0);
assert.equal(total([{ cents: 250, quantity: 1 }, { cents: 100, quantity: 1 }]), 350);
`,
};

/** Production. It serves whichever release `current` names, and prints its port. */
const service = `import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const server = createServer(async (request, response) => {
  const commit = readFileSync(new URL('current', import.meta.url), 'utf8');
  const { total } = await import('./releases/' + commit + '/total.mjs');
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  const line = Object.fromEntries([...searchParams].map(([name, value]) => [name, Number(value)]));
  response.end(pathname === '/revision' ? commit : String(total([line])));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.on('end', () => process.exit()).resume();
`;

const deploy = `import { cpSync, renameSync, writeFileSync } from 'node:fs';

const commit = process.env.PAWL_COMMIT;
const beside = (name) => new URL(name, import.meta.url);
cpSync('total.mjs', beside('releases/' + commit + '/total.mjs'));
writeFileSync(beside('next'), commit);
renameSync(beside('next'), beside('current'));
console.log('Released ' + commit);
`;

/** No model is called. The writers replay edits; the reviewer's verdict comes from running the code. */
const agent = `import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';

const [title] = (await text(process.stdin)).split('\\n');
const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
const changed = (summary) => ({ outcome: 'changed', summary });

const roles = {
  builder() {
    if (/discount/i.test(title)) return { outcome: 'needs-input', summary: 'Should a discount round up or down?' };
    if (/export/i.test(title)) return { outcome: 'missing-capability', summary: 'I cannot reach the accounts system.' };
    if (!/quantity/i.test(title)) {
      appendFileSync('README.md', 'Prices are in cents.\\n');
      return changed('Say what unit prices are in.');
    }
    edit('total.mjs', 'line.cents', 'line.cents * line.quantity');
    return changed('Multiply each line by its quantity.');
  },
  fixer() {
    edit('total.mjs', '* line.quantity', '* (line.quantity ?? 1)');
    appendFileSync('total.test.mjs', 'assert.equal(total([{ cents: 250, quantity: 3 }, { cents: 100 }]), 850);\\n');
    return changed('Count a line without a quantity once, and test both cases.');
  },
  async reviewer() {
    const { total } = await import(pathToFileURL('total.mjs'));
    const got = total([{ cents: 100 }]);
    const findings = got === 100 ? [] : ['A line without a quantity now totals ' + got + ', not 100.'];
    return { verdict: findings.length > 0 ? 'rejected' : 'approved', commit: process.env.PAWL_COMMIT, findings };
  },
  operator: () => ({ decision: 'direct' }),
  planner: () => ({ outcome: 'planned', title, description: 'A scripted plan.', acceptance: ['The checks pass.'] }),
  inspector: () => ({ report: 'A scripted diagnosis: a real agent would read the logs and the code here.' }),
  researcher: () => ({ report: 'A scripted report: a real agent would read the code here.' }),
};

console.log('This ' + process.env.PAWL_ROLE + ' is scripted. No model is called.');
console.log(JSON.stringify(await roles[process.env.PAWL_ROLE]()));
`;

export const programs = { 'service.mjs': service, 'deploy.mjs': deploy, 'agent.mjs': agent };
