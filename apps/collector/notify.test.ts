import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { notify } from '../../adapters/notify/index.ts';
import { world } from './testing/world.ts';

/** `faults` are the first answers: a status, or `'none'` for a post that is taken and never answered. */
async function webhook(...faults) {
  const posts = [];
  const server = createServer((request, response) =>
    json(request).then((body) => {
      const answer = faults.shift() ?? 200;
      const { 'idempotency-key': key, authorization } = request.headers;
      if (answer !== 503) posts.push({ path: request.url, key, authorization, body });
      if (answer !== 'none') response.writeHead(answer).end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { posts, url: `http://127.0.0.1:${server.address().port}` };
}

test('fires once each time that an item starts to need a person, through a failure and a restart', async () => {
  const { posts, url } = await webhook(503);
  const site = await world(
    { notify: { urlFile: './hook' }, trust: { 'release-production': 1 } },
    { beside: { hook: `${url}/secret\r\n` } },
  );
  const id = await site.file('builder#1: ask "Which one?"');
  await expect.poll(() => posts.length).toBe(1);
  expect(posts[0]).toMatchObject({
    path: '/secret',
    body: { id, label: 'Has a question', link: `${site.url}/#/item/${id}` },
  });

  await site.act(id, 'pause');
  await site.act(id, 'resume');
  await expect.poll(() => site.hub.engine.backlog()).toBe(0);
  await site.restart();
  await site.act(id, 'answer', { text: 'The first.' });
  await expect.poll(() => posts.map(({ body }) => body.label)).toEqual(['Has a question', 'Ready to release']);
});

test('a message that a crash repeats has the same key, and the next one another', async () => {
  const { posts, url } = await webhook('none');
  const site = await world({ notify: { url } }, { spawned: true });
  const id = await site.file('builder: ask "Which one?"');
  await expect.poll(() => posts.length).toBe(1);
  await site.restart('SIGKILL');
  await site.act(id, 'answer', { text: 'The first.' });
  await expect.poll(() => posts.length).toBe(3);
  const [first, repeat, next] = posts.map(({ key, body }) => ({ key, revision: body.revision }));
  expect(repeat).toEqual(first);
  expect([next.key === first.key, next.revision === first.revision]).toEqual([false, false]);
});

test('text stays text for Slack and ntfy', async () => {
  const { posts, url } = await webhook();
  const title = '<!channel> é\r\nClick: elsewhere';
  const note = { id: 'a', title, label: 'Stopped', explanation: '😀'.repeat(5_000), link: 'http://board/#/item/a' };
  const delivery = { key: 'k', signal: new AbortController().signal };
  await notify({ url: `${url}/services/x`, format: 'slack' }, note, delivery);
  await notify({ url: `${url.replace('//', '//:p%C3%A9%@')}/ntfy/alerts?auth=x`, format: 'ntfy' }, note, delivery);

  const [slack, ntfy] = posts;
  expect(JSON.stringify(slack.body)).not.toContain('<!channel>');
  expect(slack.body.blocks.map(({ text }) => text.type)).toEqual(['plain_text', 'mrkdwn']);
  expect(ntfy).toMatchObject({ path: '/ntfy/?auth=x', body: { topic: 'alerts', click: note.link } });
  expect(ntfy.authorization).toBe(`Basic ${Buffer.from(':pé%').toString('base64')}`);
  expect(ntfy.body.title).toBe('Stopped: <!channel> é Click: elsewhere');
  expect(Buffer.byteLength(ntfy.body.message)).toBeLessThan(4_096);
});
