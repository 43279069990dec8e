// A page that is signed in to a real collector.
export { chromiumPath, launch } from './chromium.ts';

/** `complaints` gathers the page's own errors, and whatever its content policy had to block. */
export async function signIn(browser, site, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()));
  await page.goto((await site.post('/session/link', {})).url);
  await page.getByRole('region', { name: 'Needs you' }).waitFor();
  const go = (route) => page.evaluate((hash) => void (location.hash = hash), `#/${route}`);
  return { page, complaints, go };
}
