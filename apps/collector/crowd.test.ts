// Many items against one repository.
import { expect, test } from 'vitest';
import { git, write } from '../../adapters/git/testing/project.ts';
import { world } from './testing/world.ts';

test('twenty incidents at once all land, each as a reviewed commit', { timeout: 600_000 }, async () => {
  const pawl = await world();
  await Promise.all(Array.from({ length: 20 }, () => pawl.file()));
  const moving = async () => (await pawl.get('/items?open=true&attention=false')).items.length;
  await expect.poll(moving, { timeout: 580_000, interval: 500 }).toBe(0);

  const { items } = await pawl.get('/items');
  expect(items.map(({ state }) => state)).toEqual(Array(20).fill('resolved'));
  const landed = git(pawl.repo.origin, 'rev-list', '--reverse', `${pawl.repo.first}..main`).split('\n');
  expect(pawl.deploys()).toEqual(landed);
  expect(items.map(({ deployedCommit }) => deployedCommit).toSorted()).toEqual(landed.toSorted());
  expect(pawl.approvals()).toEqual(expect.arrayContaining(landed));
  expect(pawl.launches().filter((role) => role === 'reviewer').length).toBeLessThanOrEqual(40);
});

test('a diamond of five, blocked three ways, is recovered across a restart', { timeout: 600_000 }, async () => {
  const child = (key, description, ...after) => ({ key, title: key, description, after });
  const children = [
    child('top', 'builder: change top'),
    child('left', 'reviewer#1: reject Unclear\nbuilder: change left', 'top'),
    child('right', 'builder#1: ask Which\nbuilder: change right', 'top'),
    child('aside', 'builder: change aside', 'top'),
    child('bottom', 'builder: test -e left && test -e right && change bottom', 'left', 'right'),
  ];
  const pawl = await world({ deploy: undefined });
  write(pawl.root, { 'marks/split': JSON.stringify({ decision: 'split', children }) });
  const refuseAside = '#!/bin/sh\nread old new ref\n! git cat-file -e "$new:aside"\n';
  write(pawl.repo.origin, { 'hooks/pre-receive': refuseAside }, 0o755);

  const request = { requestId: 'family', title: 'A family', description: 'operator: cat "$MARKS/split"' };
  const { id } = (await pawl.post('/intents', request)).intent;
  await pawl.act(id, 'start');
  const stopped = async () => (await pawl.get(`/items?parent=${id}&attention=true`)).items;
  await expect
    .poll(async () => Object.fromEntries((await stopped()).map(({ title, reason }) => [title, reason])), {
      interval: 200,
    })
    .toEqual({ left: 'review-rejected', right: 'needs-input', aside: 'publish-failed' });

  await pawl.restart();
  const parent = await pawl.until(id, ({ family }) => family.children.filter(({ cause }) => cause).length >= 3);
  expect(parent).toMatchObject({ state: 'needs-attention', reason: 'child-blocked' });
  expect(parent.display.job).not.toBe('running');
  expect(new Set(parent.family.children.map(({ cause }) => cause).filter(Boolean)).size).toBe(3);

  write(pawl.repo.origin, { 'hooks/pre-receive': null });
  for (const { id: blocked, actions } of await stopped()) {
    await pawl.act(blocked, actions.find(({ primary }) => primary).name, { text: 'That one.' });
  }
  await pawl.until(id, 'resolved');
  const files = git(pawl.repo.origin, 'ls-tree', '--name-only', 'main').split('\n');
  expect(files).toEqual(expect.arrayContaining(children.map(({ key }) => key)));
});
