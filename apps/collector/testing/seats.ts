// Several collectors, each with a home of its own, on one PostgreSQL database and one git remote.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { world } from './world.ts';

export const attemptsAt = ({ home }) => (existsSync(join(home, 'attempts')) ? readdirSync(join(home, 'attempts')) : []);

/**
 * A seat for each list of accounts. All have the first one's repository, marks and production. `settings` may be a
 * function of the first seat. The options are `world`'s, and `agent`, the program for every role.
 */
export async function seatsOn(server, accounts, settings = {}, { agent = './agent.sh', ...options } = {}) {
  const store = await server.newDatabase();
  const seats = [];
  for (const own of accounts) {
    const seat = await world({}, { ...options, start: false });
    for (const account of own) mkdirSync(join(seat.root, account));
    seats.push(seat);
  }

  const [first] = seats;
  const env = { MARKS: join(first.root, 'marks') };
  const names = [...new Set<string>(accounts.flat())];
  const script = {
    kind: 'command',
    argv: [agent],
    env,
    permissions: ['safe', 'unsafe'],
    accounts: Object.fromEntries(names.map((account) => [account, { home: `./${account}` }])),
  };
  const [argv, revision, health] = ['ship', 'revision', 'health'].map((verb) => ['./deploy.sh', verb]);
  const deploy = { argv, revision, health, settle: '300ms', env };
  const given = typeof settings === 'function' ? await settings(first) : settings;
  for (const seat of seats) seat.configure({ store, repo: first.repo.origin, agents: { script }, deploy, ...given });

  await Promise.all(seats.map((seat) => seat.start()));
  const offered = async (seat) => (await seat.get('/incidents/options')).clis[0].accounts.length === names.length;
  for (const seat of seats) await vi.waitUntil(() => offered(seat), { timeout: 90_000 });
  return { store, seats };
}
