// Every command, as a whole process. A new one needs a line here, or the suite fails.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { commands } from '../../cli/commands/index.ts';
import { gauged, newSite, type Used } from '../site.ts';
import { edited, historyRows, newIncident, newIntent, plan, requireAll, type Case } from './cases.ts';
import type { Estate } from './estate.ts';

const untimed = {
  'pawl serve': 'The survey times it last, by itself.',
  'pawl demo': 'It reads no site.',
  'pawl check': 'The same. The suite `million` times the explorer.',
  'pawl kanboard': 'It needs a Kanboard.',
};

async function runPawl({ config, repo }: Estate, words: readonly string[]): Promise<Used> {
  const child = gauged(['--config', config, ...words], { cwd: repo, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  let used: Used | undefined;
  child.on('message', (message) => (used = message as Used)).stdout!.resume();
  const [said, [code]] = await Promise.all([text(child.stderr!), once(child, 'close')]);
  if (code !== 0) throw new Error(`pawl ${words.join(' ')} exited with ${code}. ${said}`);
  return used!;
}

function written({ scratch }: Estate, name: string, content: string): string {
  const file = join(scratch.folder(), name);
  writeFileSync(file, content);
  return file;
}

type Rest = (estate: Estate) => string[] | Promise<string[]>;

const subject: Rest = (estate) => [estate.subject.id];
const backups = new Map<Estate, string>();

/** A command's first words, and the way to the rest. */
const lines: Record<string, Rest | null> = {
  list: null,
  'list --all': null,
  'list --all --json': null,
  'search coupon customer': null,
  show: subject,
  'show --history': subject,
  'show --diff': subject,
  logs: subject,
  'logs --json': subject,
  'open --print': subject,
  'token assistant': null,
  mcp: null,
  diagram: null,
  doctor: null,
  init: ({ scratch }) => ['--config', join(scratch.folder(), 'pawl.yaml')],
  'file Vouchers --follow': null,
  'intent add Vouchers': null,
  'intent import': (estate) => [join(written(estate, 'plan.md', `# Plan ${estate.next()}\n`), '..')],
  'run submit': (estate) => [written(estate, 'plan.yaml', JSON.stringify(plan))],
  do: async (estate) => [await newIntent(estate), 'cancel'],
  checkout: subject,
  submit: async (estate) => [await edited(estate)],
  async import(estate) {
    const rows = historyRows(estate, estate.size.items / 50).map((row) => JSON.stringify(row));
    const file = written(estate, 'history.jsonl', rows.join('\n'));
    await runPawl(estate, ['import', file, '--write-manifest', `${file}.json`]);
    return [file, '--manifest', `${file}.json`];
  },
  'monitor triage': null,
  'monitor show': null,
  'monitor ignore --reason Noise': ({ signal }) => [signal()],
  'monitor incident --title Carts': ({ signal }) => [signal()],
  'monitor try smoke': null,
  ask: async (estate) => [await newIncident(estate)],
  async answer(estate) {
    const id = await newIncident(estate);
    await estate.api.post(`/items/${id}/actions/ask`);
    return [id, 'no'];
  },
  decide: async (estate) => [await newIncident(estate)],
  trust: null,
  backup: (estate) => [backups.set(estate, estate.scratch.folder()).get(estate)!],
  restore: (estate) => [backups.get(estate)!, '--config', newSite(estate.scratch, { repo: estate.repo }).config],
};

export function commandCases(): Record<string, Case> {
  const cases = Object.entries(lines).map(([words, rest]): [string, Case] => [
    `pawl ${words}`,
    async (estate) => {
      const all = [...words.split(' '), ...((await rest?.(estate)) ?? [])];
      return () => runPawl(estate, all);
    },
  ]);
  const wanted = Object.keys(commands).map((name) => `pawl ${name}`);
  requireAll(wanted, [...cases.map(([name]) => name), ...Object.keys(untimed)]);
  return Object.fromEntries(cases);
}
