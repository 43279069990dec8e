import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { notify } from '../../adapters/notify/index.ts';
import { world } from './testing/world.ts';

async function webhook(failures = 0) {
  const posts = [];
  const server = createServer((request, response) =>
    json(request).then((body) => {
      response.statusCode = failures-- > 0 ? 503 : 200;
      if (response.statusCode === 200) posts.push({ path: request.url, body });
      response.end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { posts, url: `http://127.0.0.1:${server.address().port}` };
}

test('fires once each time that an item starts to need a person, through a failure and a restart', async () => {
  const { posts, url } = await webhook(1);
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

test('text stays text for Slack and ntfy', async () => {
  const { posts, url } = await webhook();
  const title = '<!channel> é\r\nClick: elsewhere';
  const note = { id: 'a', title, label: 'Stopped', explanation: '😀'.repeat(5_000), link: 'http://board/#/item/a' };
  const delivery = { key: 'k', signal: new AbortController().signal };
  await notify({ url: `${url}/services/x`, format: 'slack' }, note, delivery);
  await notify({ url: `${url}/ntfy/alerts?auth=x`, format: 'ntfy' }, note, delivery);

  const [slack, ntfy] = posts;
  expect(JSON.stringify(slack.body)).not.toContain('<!channel>');
  expect(slack.body.blocks.map(({ text }) => text.type)).toEqual(['plain_text', 'mrkdwn']);
  expect(ntfy).toMatchObject({ path: '/ntfy/?auth=x', body: { topic: 'alerts', click: note.link } });
  expect(ntfy.body.title).toBe('Stopped: <!channel> é Click: elsewhere');
  expect(Buffer.byteLength(ntfy.body.message)).toBeLessThan(4_096);
});
