import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, launch, signIn } from './testing/browser.ts';
import { shop } from './testing/shop.ts';

describe.skipIf(!chromiumPath && !process.env.CI).each([1440, 390])('the board, in Chromium at %i px', (width) => {
  let site, ids, agents, browser, page, go, complaints, removeShop;

  beforeAll(async () => {
    ({ site, ids, agents } = await shop((remove) => (removeShop = remove)));
    browser = await launch();
    ({ page, go, complaints } = await signIn(browser, site, { viewport: { width, height: 900 } }));
  });
  afterAll(async () => {
    await browser?.close();
    await removeShop?.();
  });

  const region = (name) => page.getByRole('region', { name, exact: true });
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const field = (name) => page.getByRole('dialog').getByLabel(name, { exact: true });
  const row = (id) => page.locator(`[data-item="${id}"]`);
  const text = (locator) => expect.poll(() => locator.innerText());
  const titles = (name) => expect.poll(() => region(name).locator('.title').allInnerTexts());
  const focused = (locator) => expect.poll(() => locator.evaluate((element) => element === document.activeElement));
  const choose = async (choices) => {
    for (const [name, value] of Object.entries(choices)) await field(name).selectOption(value);
  };
  const picks = () =>
    Promise.all(['CLI', 'Model', 'Reasoning effort', 'Account'].map((name) => field(name).inputValue()));

  test("signs in with no trace of the owner's token, and nobody else gets in", async () => {
    const stored = await page.evaluate(() =>
      JSON.stringify([location.href, Object.entries(localStorage), document.cookie]),
    );
    expect(stored).not.toContain(site.token);
    expect(page.url()).toBe(`${site.url}/#/`);
    expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: 'Strict' }]);

    const stranger = await browser.newPage();
    await stranger.goto(`${site.url}/#/sign-in/guess`);
    await stranger.getByText('Sign in from your terminal').waitFor();
    await stranger.close();
  });

  test('puts what needs a person first, most urgent first, and tells the truth about each', async () => {
    await titles('Needs you').toHaveLength(5);
    expect((await region('Needs you').locator('.title').allInnerTexts()).slice(0, 2)).toEqual([
      'Checkout charges tax twice',
      'Search times out on long queries',
    ]);
    await text(row(ids.rejected)).toMatch(/Rejected in review[^]*Repair/);
    expect(await row(ids.rejected).locator('.badge').getAttribute('data-tone')).toBe('bad');
    await text(row(ids.approved)).toContain('waiting for you to release');
    await text(region('Running')).toMatch(/Nightly export[^]*for \d+[sm][^]*active (just now|\d+[sm] ago)/);
    await text(region('Waiting')).toContain('No. 1 in line');
    await text(region('Needs you')).toMatch(/Convert invoices\s+in Sell in more than one currency/);
    await titles('Ready').toEqual(['Let customers save a basket for later']);
  });

  test('folds families and the archive, and finds what is in them', async () => {
    expect(await page.getByText('Switch it on for everyone').count()).toBe(0);
    await button('4 children of Sell in more than one currency').click();
    await page.getByText('Switch it on for everyone').waitFor();
    await button('4 children of Sell in more than one currency').click();

    expect(await row(ids.archived).count()).toBe(0);
    await page.keyboard.press('/');
    await page.keyboard.type('loyal');
    await titles('Archive').toEqual(['A loyalty scheme']);
    await titles('Needs you').toEqual([]);
    await page.getByRole('searchbox').fill('');
    await page.getByLabel('Filter by priority').selectOption('P1');
    await titles('Needs you').toEqual(['Search times out on long queries']);
  });

  test("shows a parent's graph, counts, causes and cost", async () => {
    await go(`item/${ids.family}`);
    const graph = page.getByRole('group', { name: 'Dependency graph' });
    await text(graph).toMatch(/Done[^]*Has a question[^]*Rejected in review[^]*Waiting/);
    expect(await graph.locator(':scope > div > svg path').count()).toBe(4);
    await text(page.locator('.counts')).toMatch(/blocked\s+1\s+waiting on person\s+1\s+done\s+1/i);
    await text(page.getByRole('complementary')).toMatch(/Family cost\s+Not reported/);
    await graph.getByRole('link', { name: /^Convert invoices/ }).click();
    await text(page.getByRole('article')).toMatch(
      /Part of\s+Sell in more[^]*Depends on\s+Store exchange rates\s+Resolved/,
    );
  });

  test('links an imported record to its source and its repeats, and invents nothing', async () => {
    await go('item/old-2');
    await text(page.getByRole('article')).toMatch(
      /Repeats\s+Coupons applied twice[^]*Support log[^]*support-notes\.md/,
    );
    await text(page.getByRole('complementary')).toMatch(/Priority\s+—[^]*2025-03 \(month\)[^]*Model\s+—/);
    await page.getByRole('link', { name: 'Coupons applied twice', exact: true }).click();
    await text(page.getByRole('article')).toMatch(/Repeated by\s+Coupons applied twice, again/);
  });

  test('renders Markdown, keeps markup as text, and draws the path', async () => {
    await go(`item/${ids.rejected}`);
    const prose = page.locator('.prose');
    await prose.locator('strong', { hasText: 'bold' }).waitFor();
    expect(await prose.innerText()).toContain('<img src=x');
    expect(await prose.locator('img, a[href^=javascript]').count()).toBe(0);
    await expect.poll(() => page.locator('.diagram .current text').textContent()).toBe('Needs attention');
    expect(await page.locator('.diagram .edge.visited.from-reviewing.to-needs-attention').count()).toBe(1);
    expect(
      await page.locator('.diagram :is(.state-approved, .state-planning, .state-cancelled):not(.visited)').count(),
    ).toBe(3);
    expect(await page.locator('.diagram').textContent()).not.toContain('needs-attention');
  });

  test('shows the evidence of a deploy, and a log as it grows', async () => {
    const { deployedCommit } = await site.item(ids.resolved);
    await go(`item/${ids.resolved}/evidence`);
    await text(page.getByRole('article')).toMatch(
      new RegExp(`(?:(?:Reviewed|Landed|Live)\\s+${deployedCommit}[^]*){3}Approved[^]*Passed`),
    );
    await go(`item/${ids.running}/attempts`);
    await text(page.getByRole('log')).toContain('Reading the export job');
    site.mark('more');
    await text(page.getByRole('log')).toContain('Found it');
  });

  test.each(['light', 'dark'])(
    'fits in the %s theme, with no raw key and nothing serious for axe',
    async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      const views = {
        '': '.by-need .row',
        columns: '.by-stage .row',
        list: '.by-urgency .row',
        measures: '.tiles',
        [`item/${ids.family}`]: '.diagram svg',
        [`item/${ids.rejected}/attempts`]: '.card',
        [`item/${ids.rejected}/evidence`]: '.section .card',
        [`item/${(await site.item(ids.family)).children[1]}/conversation`]: '.card',
        [`item/${ids.rejected}/changes`]: '.code',
      };
      async function inspect(view) {
        if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
        const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
        expect(
          serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          view,
        ).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(width);
        expect(await page.locator('body').innerText(), view).not.toMatch(
          /needs-(attention|input)|review-rejected|waiting-on-/,
        );
      }
      for (const [view, ready] of Object.entries(views)) {
        await go(view);
        await page.locator(ready).first().waitFor();
        await inspect(view);
      }
      for (const drawer of ['File incident', 'Settings']) {
        await button(drawer).click();
        await inspect(drawer);
        await page.keyboard.press('Escape');
      }
    },
  );

  test('takes its options from the server alone, and keeps what was typed when they fail', async () => {
    const held = new Promise((resolve) => page.route('**/incidents/options', resolve, { times: 1 }));
    await go('');
    await button('File incident').click();
    await field('Title').fill('The basket page is slow');
    for (const control of [field('CLI'), field('Type'), field('Unsafe'), button('File and dispatch')]) {
      expect(await control.isDisabled()).toBe(true);
    }
    await (await held).abort();
    await button('Retry').click();
    await expect.poll(() => field('Type').inputValue()).toBe('performance');
    expect([await field('Title').inputValue(), await field('Priority').inputValue()]).toEqual([
      'The basket page is slow',
      'P2',
    ]);
    expect(await field('Unsafe').isDisabled()).toBe(true);
  });

  test('clears what depends on a choice, and starts Unsafe off every time', async () => {
    await choose({ CLI: 'codex', Model: 'large', 'Reasoning effort': 'low', Account: 'spare' });
    expect(await field('Model').locator('option').allInnerTexts()).toEqual(['large', 'small']);
    await choose({ Model: 'small' });
    expect(await picks()).toEqual(['codex', 'small', '', 'spare']);
    expect(await button('File and dispatch').isDisabled()).toBe(true);
    await choose({ CLI: 'script' });
    await choose({ CLI: 'codex' });
    expect(await picks()).toEqual(['codex', '', '', '']);

    await choose({ Model: 'large', 'Reasoning effort': 'high', Account: 'spare' });
    await field('Unsafe').check();
    await page.keyboard.press('Escape');
    await page.keyboard.press('c');
    await expect.poll(picks).toEqual(['codex', 'large', 'high', 'spare']);
    expect(await field('Unsafe').isChecked()).toBe(false);
  });

  test('ties a refusal to its field, and drops the choice that is no longer on offer', async () => {
    site.configure({ agents: { ...agents, codex: { ...agents.codex, models: { small: ['low'] } } } });
    await button('File and dispatch').click();
    await text(page.getByRole('alert')).toContain('large');
    await focused(field('Model')).toBe(true);
    expect(await field('Model').getAttribute('aria-invalid')).toBe('true');
    await expect.poll(picks).toEqual(['codex', '', '', 'spare']);
    expect(await field('Title').inputValue()).toBe('The basket page is slow');
  });

  test('files once on a double click, and selects the incident', async () => {
    await choose({ CLI: 'script' });
    const held = new Promise((resolve) => page.route('**/incidents', resolve, { times: 1 }));
    await button('File and dispatch').dblclick();
    await button('Filing…').waitFor();
    await (await held).continue();
    await page.getByRole('heading', { name: 'The basket page is slow' }).waitFor();
    const { items } = await site.get('/items?q=slow');
    expect(items).toMatchObject([{ type: 'performance', priority: 'P2' }]);
    expect(page.url()).toContain(items[0].id);

    await button('Cancel').click();
    await text(page.getByRole('dialog')).toContain('for good');
    await button('Cancel', page.getByRole('dialog')).click();
    await site.until(items[0].id, 'cancelled');
  });

  test.each([
    ['Idea', 'idea'],
    ['Intent', 'planned'],
    ['Research', 'queued'],
  ])('files an item of the kind %s', async (kind, state) => {
    await button('File incident').click();
    await page.getByRole('radio', { name: kind }).check();
    await field('Title').fill(`Some ${kind}`);
    await page.keyboard.press('Control+Enter');
    await page.getByRole('heading', { name: `Some ${kind}` }).waitFor();
    const id = page.url().split('/').at(-1);
    expect((await site.item(id)).state).toBe(state);
    await site.act(id, 'cancel');
  });

  test("builds without the operator, on a profile chosen from the server's options", async () => {
    const { intent } = await site.post('/intents', { requestId: 'direct', title: 'Gift cards', description: '' });
    await go(`item/${intent.id}`);
    await button('Build without the operator').click();
    const submit = button('Build without the operator', page.getByRole('dialog'));
    await expect.poll(picks).toEqual(['script', '', '', '']);
    await choose({ CLI: 'codex', Model: 'small', Account: 'spare' });
    expect(await submit.isDisabled()).toBe(true);
    await choose({ 'Reasoning effort': 'low' });

    site.configure({ agents: { ...agents, codex: { ...agents.codex, models: { large: ['high'] } } } });
    await submit.click();
    await focused(field('Model')).toBe(true);
    await expect.poll(picks).toEqual(['codex', '', '', 'spare']);
    await choose({ Model: 'large', 'Reasoning effort': 'high' });
    await submit.click();
    await text(page.getByRole('complementary')).toMatch(
      /CLI\s+codex\s+Model\s+large\s+Effort\s+high\s+Account\s+spare/,
    );
    await site.act(intent.id, 'cancel');
  });

  test('turns comments on lines into a revision, which live changes do not disturb', async () => {
    await go(`item/${ids.rejected}/changes`);
    await page.getByRole('button', { name: /^\d+ more$/ }).click();
    await button('Comment on tax.js:2').click();
    await page.keyboard.type('Round to');
    await site.act(ids.idea, 'edit', { title: 'Saved baskets' });
    await site.act(ids.rejected, 'pause');
    await button('Resume').waitFor();
    await page.keyboard.type(' cents.');
    await button('Send 1 comment').click();
    const { detail } = await site.until(ids.rejected, (item) => item.detail.conversation.length > 0);
    expect(detail.conversation[0].text).toMatch(/tax\.js:2[^]*net \* \(1 \+ rate\);[^]*Round to cents\./);
  });

  test('keeps focus on an item as it moves, and can be worked by keyboard alone', async () => {
    await go('');
    await row(ids.approved).getByRole('link').focus();
    await page.keyboard.press('Tab');
    await focused(button('Release')).toBe(true);
    await page.keyboard.press('Enter');
    await site.until(ids.approved, 'resolved');

    await row(ids.idea).getByRole('link').focus();
    await site.act(ids.idea, 'refine');
    await titles('Waiting').toContain('Saved baskets');
    await focused(row(ids.idea).getByRole('link')).toBe(true);
    await page.keyboard.press('j');
    await page.keyboard.press('k');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Saved baskets' }).waitFor();
  });

  test('says that an account is limited before work is started on it', async () => {
    const desk = site.hub.tables.get('desk').hosted.machine;
    const limit = { type: 'account-limited', account: 'codex/work', until: Date.now() + 3_600_000 };
    await site.hub.engine.send(desk, 'desk', limit, { actor: 'work' });
    await go('');
    await page.getByText('The account codex/work is rate limited').waitFor();
    await button('File incident').click();
    await choose({ CLI: 'codex', Account: 'work' });
    await text(page.getByRole('dialog')).toContain('rate limited until');
    await page.keyboard.press('Escape');
    await button('Reopen limited accounts').click();
    await page.getByText('rate limited').waitFor({ state: 'detached' });
  });

  test('shows a lost connection, and heals after a restart with an answer half typed', async () => {
    const asking = (await site.item(ids.family)).children[1];
    await button('Answer', row(asking)).click();
    await page.keyboard.type('To the');
    await site.stop();
    await page.getByText(/Connection lost.*Last good data/).waitFor();
    await site.start();
    await page.getByText('Connection lost').waitFor({ state: 'detached' });
    await page.keyboard.type(' nearest.');
    await page.keyboard.press('Control+Enter');
    await site.until(asking, ({ detail }) => detail.conversation.at(-1).text === 'To the nearest.');
  });

  test('shows a diagnosis where it was asked for, with the revision that it saw', async () => {
    site.configure({ slots: 9 });
    const id = await site.file('builder: exit 1');
    await site.until(id, 'invalid-result');
    await go(`item/${id}`);
    await page.getByRole('button', { name: /^\d+ more$/ }).click();
    await button('Diagnose').click();
    await text(page.getByRole('article')).toMatch(
      /No valid result[^]*Diagnosis[^]*As of revision \d+[^]*Scripted report/,
    );
    expect(complaints).toEqual([]);
  });
});
