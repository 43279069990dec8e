// A real Alertmanager, on loopback with clustering off, fires an alert that ends as a deployed, verified fix.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { world } from '../testing/world.ts';

const program = '/usr/bin/prometheus-alertmanager';

/** Gives the way to post alerts to it, as Prometheus does. */
async function startAlertmanager({ root, url }) {
  const webhook = {
    url: `${url}/hooks/prom`,
    http_config: { authorization: { credentials_file: join(root, 'secret') } },
  };
  const route = {
    receiver: 'pawl',
    group_by: ['alertname'],
    group_wait: '0s',
    group_interval: '500ms',
    repeat_interval: '500ms',
  };
  writeFileSync(
    join(root, 'alertmanager.yml'),
    JSON.stringify({ route, receivers: [{ name: 'pawl', webhook_configs: [webhook] }] }),
  );

  const options = [
    '--config.file=alertmanager.yml',
    '--storage.path=alertmanager',
    '--web.listen-address=127.0.0.1:0',
    '--cluster.listen-address=',
  ];
  const child = spawn(program, options, { cwd: root, env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'close');
  onTestFinished(() => (child.kill(), ended));
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  const listening = /msg="Listening on" address=(127\.0\.0\.1:\d+)/;
  await expect.poll(() => log).toMatch(listening);

  return async (...alerts) => {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(alerts) };
    expect((await fetch(`http://${listening.exec(log)[1]}/api/v2/alerts`, request)).status).toBe(200);
  };
}

test.skipIf(!process.env.CI && !existsSync(program))(
  'an alert becomes a verified fix (needs prometheus-alertmanager)',
  async () => {
    const pawl = await world(
      {
        monitors: { prom: { kind: 'alertmanager', secretFile: './secret', threshold: 1, heartbeat: '4s' } },
        watch: { shortest: '2s', longest: '10m' },
        trust: undefined,
      },
      { beside: { secret: 'a-secret-of-this-monitor\n' } },
    );
    const post = await startAlertmanager(pawl);
    const failing = {
      labels: { alertname: 'CheckoutErrors', severity: 'critical' },
      annotations: { summary: 'Checkout is failing' },
    };
    await post({ labels: { alertname: 'Watchdog' } }, failing);

    const incidents = async () => (await pawl.get('/items?kind=incident')).items;
    await expect.poll(incidents).toMatchObject([{ incident: { stage: 'new', severity: 4 } }]);
    const [{ id, incident }] = await incidents();
    const { question } = (await pawl.act(id, 'ask')).incident;
    await pawl.act(question, 'answer', { choice: 'yes' });
    await pawl.until(id, 'approved');

    const heard = async () =>
      (await pawl.get(`/items/${incident.signals[0]}/history`)).history.map(({ event }) => event.type);
    await expect.poll(async () => (await heard()).filter((type) => type === 'still-firing').length).toBeGreaterThan(1);
    await post({ ...failing, endsAt: new Date().toISOString() });
    await expect.poll(heard).toContain('cleared');
    await pawl.act(id, 'release');

    const done = await pawl.until(id, 'resolved');
    expect(done.resolution).toMatchObject({ kind: 'verified', commit: done.reviewedCommit });
    expect([pawl.live(), pawl.deploys()]).toEqual([done.reviewedCommit, [done.reviewedCommit]]);
    expect((await pawl.get('/items?kind=signal')).items).toMatchObject([{ count: 1, state: 'open' }]);
    expect(pawl.failures).toEqual([]);
  },
);
