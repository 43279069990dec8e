// Takes one case to its end as the owner would, and sets what came of it beside what should have.
import { isDeepStrictEqual } from 'node:util';
import { startKanboard } from '../../../adapters/kanboard/testing/server.ts';
import { paths } from './cases.ts';
import { openSite } from './site.ts';

const rolesOf = ({ attempts }) => attempts.map(({ role }) => role).join(' ');

/** The gate's incident if there is one, and otherwise the run. */
function storedState(site) {
  const streams = site.query(
    `select id, machine, snapshot from streams where id like 'run-%' or id like 'inc-%' order by id`,
  );
  const { state, context } = JSON.parse(streams[0].snapshot);
  const last = context.attempts.at(-1);
  const attempt = last && `${last.role} ${last.outcome ?? (last.claimedAt === null ? 'ordered' : 'claimed')}`;
  const attested = [context.gate?.artifact && 'signed', context.gate?.verified && 'verified'];
  return [`${streams[0].machine} ${state}`, attempt, ...attested].filter(Boolean).join(', ');
}

function decisionOn({ actions, run }) {
  if (actions.some(({ name }) => name === 'release')) return 'release';
  if (!actions.some(({ name }) => name === 'approve')) return null;
  return run.proposals.length === 1 ? 'reject-with-feedback' : 'approve';
}

/** Gives the items once they have all ended, or one has failed. */
async function attend(site) {
  const { items } = await site.request('/items');
  for (const item of items) {
    const action = decisionOn(item);
    const input = { revision: item.revision, ...(action === 'reject-with-feedback' && { text: 'Say more.' }) };
    if (action) await site.request(`/items/${item.id}/actions/${action}`, input);
  }
  if (items.some(({ reason }) => reason !== null)) return items;
  const ended = items.some(({ kind }) => kind === 'intent') && items.every(({ display }) => display.stage === 'ended');
  return ended && items;
}

async function observe(site, items, id) {
  const trace = {};
  for (const item of items) {
    const { history } = await site.until('a history', () => site.request(`/items/${item.id}/history`));
    trace[item.id] = history.map(({ revision, event, from, to }) => ({
      revision,
      event: event.type,
      attempt: event.attempt,
      from,
      to,
    }));
  }
  const item = items.find((each) => each.id === id);
  const { holder, epoch, generation, phases, budget, proposals, incident, artifact } = item.run;
  const checkpoints = phases.flatMap(({ checkpoint }) => checkpoint ?? []);
  const actual = {
    state: item.state,
    endings: trace[id].filter(({ from, to }) => from !== to && ['succeeded', 'failed'].includes(to)).length,
    startedTwice: site.processes().filter((attempt, at, all) => all.indexOf(attempt) !== at),
    holder,
    change: items.find((each) => each.id === `${id}.change`)?.state,
    decisions: proposals.map(({ decision }) => decision?.kind),
    incidents: items
      .filter(({ kind }) => kind === 'incident')
      .map((each) => `${each.resolution?.kind} after ${rolesOf(each)}`),
    epoch,
    callsUsed: budget[0].used,
    checkpoints: checkpoints.length,
    roles: rolesOf(item),
    runs: items.filter(({ kind }) => kind === 'run').length,
  };
  const ids = { run: id, incident, proposal: proposals.at(-1)?.number ?? null };
  return { ids, generation, checkpoint: checkpoints.at(-1) ?? null, artifact, actual, trace };
}

export async function trial({ boundary, path, says, moments, stored, kanboard }, settings) {
  const { files, phases, proposal, expected: outcome } = paths[path];
  const expected = {
    ...outcome,
    runs: 1,
    crashes: stored ? [stored] : [],
    ...(kanboard && { cards: [[], ['closed']] }),
  };
  const [crashes, cards] = [[], []];
  let board;
  let site;
  const gateCards = async () =>
    (await board.tasks('PAWL'))
      .filter(({ title }) => title.includes('is broken'))
      .map(({ closed }) => (closed ? 'closed' : 'open'));
  try {
    board = kanboard ? await startKanboard() : undefined;
    site = await openSite({
      files,
      moments,
      settings: { ...settings, ...(board && { kanboard: { url: board.url, tokenFile: './kanboard.token' } }) },
      beside: {
        'plan.yaml': JSON.stringify({ title: 'Canary', phases }),
        'proposal.json': JSON.stringify(proposal ?? {}),
        'kanboard.token': board?.token ?? '',
      },
      async onCrash(crashed) {
        crashes.push(storedState(crashed));
        if (board) cards.push(await gateCards());
      },
    });
    await site.until('the collector', () => site.request('/healthz'));
    const { run } = await site.until('the run', () =>
      site.pawl('run', 'submit', 'plan.yaml', '--request-id', 'canary'),
    );
    const items = await site.until('the end', () => attend(site));
    await site.until('an empty outbox', async () => site.query('select 1 from outbox').length === 0);
    if (board) cards.push(await gateCards());
    const seen = await observe(site, items, run.id);
    const actual = { ...seen.actual, crashes, ...(board && { cards }) };
    return { boundary, path, says, converged: isDeepStrictEqual(actual, expected), expected, ...seen, actual };
  } catch (error) {
    return { boundary, path, says, converged: false, expected, actual: { crashes, error: error.message } };
  } finally {
    await site?.close();
    await board?.stop();
  }
}
