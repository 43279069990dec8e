// A collector with an item in each kind of situation.
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { filingOf, work } from '../../../core/work/index.ts';
import { world } from '../../collector/testing/world.ts';

const child = (key, title, after, description = '') => ({ key, title, description, after });
const split = {
  decision: 'split',
  children: [
    child('rates', 'Store exchange rates', []),
    child(
      'prices',
      'Show prices in the local currency',
      ['rates'],
      'builder: ask "Should prices round up or to the nearest?"',
    ),
    child('invoices', 'Convert invoices', ['rates'], 'reviewer: reject "Refunds use the rate of today."'),
    child('launch', 'Switch it on for everyone', ['prices', 'invoices']),
  ],
};

const HOSTILE =
  '<img src=x onerror="window.hacked=1"> [run](javascript:alert(1)) ![pixel](http://127.0.0.1:9/p.png) **bold**';

export async function shop(atEnd) {
  const site = await world(
    { slots: 2, checks: [['true']] },
    {
      atEnd,
      files: { 'tax.js': 'export const rate = 0.2;\nexport const total = (net) => net * (1 + rate) * (1 + rate);\n' },
      beside: { 'split.json': `${JSON.stringify(split)}\n` },
    },
  );
  const post = async (path, key, body) => (await site.post(path, { requestId: randomUUID(), ...body }))[key].id;
  const ids = {};

  ids.resolved = await site.file('', { title: 'Order emails have no subject' });
  await site.until(ids.resolved, 'resolved');
  ids.family = await post('/intents', 'intent', {
    title: 'Sell in more than one currency',
    description: `operator: cat ${site.root}/split.json`,
  });
  await site.act(ids.family, 'start');
  await site.until(
    ids.family,
    ({ family }) => family?.counts.blocked === 1 && family.counts['waiting-on-person'] === 1,
  );

  const account = (name) => (mkdirSync(join(site.root, name)), { home: join(site.root, name) });
  const env = { MARKS: join(site.root, 'marks') };
  const agents = {
    script: { kind: 'command', argv: ['./agent.sh'], env },
    codex: {
      kind: 'codex',
      argv: ['false'],
      models: { large: ['low', 'high'], small: ['low'] },
      accounts: { work: account('work'), spare: account('spare') },
      permissions: ['safe', 'unsafe'],
    },
  };
  site.configure({ agents, roles: { builder: { cli: 'script' } }, trust: { 'release-production': 1 }, slots: 1 });

  const script = `builder: sed -i 's/ . (1 + rate);/;/' tax.js; result changed 'Applied the rate **once**.'
reviewer#1: reject "No test covers a basket with two rates."

${HOSTILE}`;
  ids.rejected = await site.file(script, { title: 'Checkout charges tax twice', priority: 'P0' });
  ids.approved = await site.file('', {
    title: 'Search times out on long queries',
    priority: 'P1',
    type: 'performance',
  });
  await site.until(ids.rejected, 'review-rejected');
  await site.until(ids.approved, 'approved');
  ids.running = await site.file(
    'builder: echo "Reading the export job"; await more; echo "Found it"; await export; change',
    { title: 'Nightly export is empty', type: 'data' },
  );
  ids.queued = await site.file('', { title: 'Upgrade the payment library', priority: 'P3', type: 'maintenance' });
  ids.idea = await post('/intents', 'intent', { title: 'Let customers save a basket for later', idea: true });
  ids.archived = await post('/intents', 'intent', { title: 'A loyalty scheme', idea: true });
  await site.act(ids.archived, 'archive');

  for (const [id, title, repeatOf] of [
    ['old-1', 'Coupons applied twice', null],
    ['old-2', 'Coupons applied twice, again', 'old-1'],
  ]) {
    const row = {
      id,
      complaint_short: title,
      source_doc: 'support-notes.md',
      source_section: null,
      repeat_of: repeatOf,
    };
    const source = { kind: 'import', ref: id, details: { label: 'Support log', row, repeatOf } };
    const filing = filingOf({ kind: 'incident', title, source, occurredAt: { date: '2025-03', precision: 'month' } });
    await site.hub.engine.send(
      work,
      id,
      { type: 'import', id, filing, gaps: [], resolved: !repeatOf },
      { actor: 'system' },
    );
  }
  return { site, ids, agents };
}
