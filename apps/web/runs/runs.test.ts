import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { world } from '../../collector/testing/world.ts';
import { chromiumPath, launch, signIn } from '../testing/browser.ts';

test.skipIf(!process.env.CI && !chromiumPath)(
  'a new plan is read and approved on the board (needs Chromium)',
  async () => {
    const gate = `[ ! -e impossible ] || { echo '{"failure":"contract-defect"}'; exit 1; }`;
    const site = await world({
      gates: { unit: { argv: ['sh', '-c', gate] } },
      resolvers: [{ calls: 2 }],
      harnesses: { laptop: { home: './nowhere' } },
    });
    const phase = (brief) => ({ name: 'Schema', brief, gate: 'unit' });
    const proposal = JSON.stringify({ phases: [phase('Keep the old column.')], why: 'The column is still read.' });
    const phases = [phase(`builder: change impossible\nproposer: echo '${proposal}'`)];
    const { run } = await site.post('/runs', { requestId: 'r', title: 'Move the orders', phases });

    const browser = await launch();
    onTestFinished(() => browser.close());
    const { page, go, complaints } = await signIn(browser, site);
    async function expectAccessible() {
      await page.evaluate(axe.source);
      expect((await page.evaluate("axe.run('main')")).violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual(
        [],
      );
    }

    await go('plans');
    await page.getByRole('region', { name: 'laptop' }).getByText('It has not answered yet.').waitFor();
    await page.getByRole('link', { name: 'Move the orders' }).waitFor();
    await expectAccessible();
    await page.getByRole('link', { name: 'Move the orders' }).click();
    await page.getByRole('region', { name: 'plan 1' }).getByText('Keep the old column.', { exact: true }).waitFor();
    await page.getByText('script: 0 of 2 calls used').waitFor();
    await expectAccessible();
    const approve = { name: 'Approve the new plan', exact: true };
    await page.getByRole('button', approve).click();
    await page.getByRole('dialog').getByRole('button', approve).click();
    await site.until(run.id, ({ state }) => state === 'succeeded');
    await page.getByText('Passed', { exact: true }).waitFor();
    expect(complaints).toEqual([]);
  },
);
