import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { credentialFor } from '../../collector/credentials.ts';
import { bin, world } from '../../collector/testing/world.ts';

test('an assistant lists, reads and files as itself, and cannot answer for the owner', async () => {
  const site = await world();
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp', '--config', site.configFile] }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);

  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['list_items', 'read_item', 'file_item']);
  const { id } = await call('file_item', {
    kind: 'incident',
    title: 'Search is slow',
    description: 'builder: ask "How slow?"',
  });
  await site.until(id, 'needs-input');
  expect(await call('list_items', { attention: true })).toMatchObject({ items: [{ id, status: 'Has a question' }] });
  expect(await call('read_item', { id })).toMatchObject({
    type: 'performance',
    source: { kind: 'assistant' },
    actions: [],
  });
  expect(await client.callTool({ name: 'read_item', arguments: { id: 'none' } })).toMatchObject({ isError: true });

  const token = credentialFor(site.home, 'assistant');
  for (const action of ['answer', 'release']) {
    expect((await site.request('POST', `/items/${id}/actions/${action}`, { text: 'Very.' }, { token })).status).toBe(
      403,
    );
  }

  const { stdout } = await promisify(execFile)(process.execPath, [
    bin,
    'open',
    id.slice(0, 7),
    '--print',
    '--config',
    site.configFile,
  ]);
  expect(stdout).toMatch(new RegExp(`^${site.url}/#/sign-in/\\w{64}/${id}\n$`));
  expect(stdout).not.toContain(site.token);
});
