// `npm run soak`: one schedule after another, for as long as asked. It stops at the first that fails.
import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError } from 'commander';
import { simulate } from './index.ts';
import { scenario } from './scenario/index.ts';

const PROGRESS_EVERY = 5_000;

function whole(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const options = new Command('npm run soak --')
  .description('Run simulated schedules until one fails, a limit is reached, or you interrupt.')
  .option('--schedules <count>', 'how many to run', whole)
  .option('--minutes <count>', 'how long to run', whole)
  .option('--from <seed>', 'the first seed; by default a random one', whole)
  .option('--replay <seed>', 'run this one, and print all that happens', whole)
  .parse()
  .opts<{ schedules?: number; minutes?: number; from?: number; replay?: number }>();

const { replay, minutes = Infinity } = options;
const first = replay ?? options.from ?? randomInt(1e8);
const schedules = replay === undefined ? (options.schedules ?? Infinity) : 1;
const totals = { schedules: 0, commits: 0, faults: 0 };

function tally(): string {
  const counts = Object.entries(totals).map(([name, count]) => `${count.toLocaleString('en')} ${name}`);
  return `${counts.join(', ')} in ${Math.round(process.uptime())} s, from seed ${first}`;
}

while (totals.schedules < schedules && process.uptime() < minutes * 60) {
  const { seed, breaches, trace, commits, faults } = await simulate(scenario, first + totals.schedules++);
  totals.commits += commits;
  for (const count of faults.values()) totals.faults += count;
  if (replay !== undefined) console.log(trace.join('\n'));
  if (breaches.length > 0) {
    for (const { rule, complaint } of breaches) console.error(`${rule}: ${complaint}`);
    console.error(`Failed. To see why: npm run soak -- --replay ${seed}`);
    process.exitCode = 1;
    break;
  }
  if (totals.schedules % PROGRESS_EVERY === 0) console.error(tally());
}
if (!process.exitCode) console.log(`Passed: ${tally()}.`);
