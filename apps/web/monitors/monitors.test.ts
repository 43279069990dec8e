import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { alert, notification, sentryEvent, sign } from '../../../adapters/monitors/testing/payloads.ts';
import { world } from '../../collector/testing/world.ts';
import { chromiumPath, launch, signIn } from '../testing/browser.ts';

const HOSTILE = '</pre></figure><img src=x onerror="window.hacked=1">';

test.skipIf(!process.env.CI && !chromiumPath)(
  'a signal is taken to a fix from the board (needs Chromium)',
  async () => {
    const hook = (kind, more) => ({ kind, secretFile: './secret', ...more });
    const site = await world(
      { monitors: { prom: hook('alertmanager', { heartbeat: '1h' }), errors: hook('sentry') } },
      { beside: { secret: 'hush' }, files: { 'src/checkout/cart.js': '' } },
    );
    const deliver = (monitor, payload) =>
      site.request('POST', `/hooks/${monitor}`, payload, {
        token: 'hush',
        headers: { 'sentry-hook-signature': sign('hush', JSON.stringify(payload)) },
      });
    const startsAt = new Date().toISOString();
    await deliver('prom', notification(...['1', '2', '3'].map((fingerprint) => alert({ fingerprint, startsAt }))));
    await deliver('errors', sentryEvent({ title: HOSTILE, timestamp: Date.now() / 1000 }));
    await site.post('/triage/incidents', { fingerprints: ['prom.3'], title: 'Checkout is slow' });

    const browser = await launch();
    onTestFinished(() => browser.close());
    const { page, go, complaints } = await signIn(browser, site);
    const region = (name) => page.getByRole('region', { name, exact: true });
    async function take(within, action, fill = async () => {}) {
      await within.getByRole('button', { name: action, exact: true }).click();
      await fill(page.getByRole('dialog'));
      await page.getByRole('dialog').getByRole('button', { name: action, exact: true }).click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
    async function expectAccessible() {
      await page.evaluate(axe.source);
      expect((await page.evaluate("axe.run('main')")).violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual(
        [],
      );
    }

    await go('monitors');
    const card = (fingerprint) =>
      region('Signals in no incident').getByRole('listitem').filter({ hasText: fingerprint });
    expect(await card('errors.4711').getByRole('figure').innerText()).toContain(HOSTILE);
    await take(card('prom.1'), 'Ignore', async (dialog) => {
      await dialog.getByLabel('Why').fill('A load test');
      await deliver('prom', notification(alert({ fingerprint: '1' })));
    });
    await region('Monitors').getByText('is ignored by the owner: A load test').waitFor();

    // An occurrence, as above, makes no click stale. What another person has decided does.
    await page.setViewportSize({ width: 390, height: 900 });
    await take(card('prom.2'), 'Ignore', async (dialog) => {
      await dialog.getByLabel('Why').fill('Noise');
      const [{ id }] = (await site.get('/items?kind=signal&q=prom.2')).items;
      await site.act(id, 'ignore', { reason: 'By mistake' });
      await site.act(id, 'unignore');
      await dialog.getByRole('button', { name: 'Ignore', exact: true }).click();
      await dialog.getByText('It has changed since you last saw it').waitFor();
      expect((await site.item(id)).state).toBe('open');
    });

    await take(card('errors.4711'), 'Open an incident', (dialog) =>
      dialog.getByLabel('Title').fill('The cart has no total'),
    );
    await region('New').getByRole('link', { name: 'The cart has no total' }).click();
    await take(page, 'Ask whether to fix it');
    await page.getByText('3 of 4, sev:high').waitFor();
    expect(await page.getByRole('figure').count()).toBe(0);
    await page.getByText('1 latest event').click();
    expect(await page.getByRole('figure').innerText()).toContain('at total (src/checkout/cart.js:7)');
    await expectAccessible();

    await go('monitors');
    await region('Triaged').getByText('The cart has no total').waitFor();
    await region('Questions')
      .getByText(/the default applies in (23h 5\dm|1d 0h)/)
      .waitFor();
    await region('Questions').getByRole('link', { name: 'Its incident' }).waitFor();
    await expectAccessible();
    await take(region('Questions'), 'Answer', (dialog) => dialog.getByLabel('Go ahead?').selectOption('yes'));
    await region('Fixing').getByText('The cart has no total').waitFor();
    await region('The ladder').getByRole('button', { name: 'Hold new fixes' }).click();
    await region('The ladder').getByText('Held. 1 of 3 today').waitFor();
    expect([await page.evaluate('window.hacked'), complaints, site.failures]).toEqual([undefined, [], []]);
  },
);
