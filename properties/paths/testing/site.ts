// A real collector in which nothing finishes until it is told how, so that it rests wherever the model does.
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { git, write } from '../../../adapters/git/testing/project.ts';
import { world } from '../../../apps/collector/testing/world.ts';
import { input } from './moves.ts';

export async function gatedSite() {
  const beside = { 'gate.sh': readFileSync(join(import.meta.dirname, 'gate.sh')), 'brief.md': 'Be brief.' };
  const site = await world({}, { beside, start: false });
  const { root, repo } = site;
  const gate = join(root, 'gate.sh');
  write(repo.origin, { 'hooks/pre-receive': `#!/bin/sh\nexec '${gate}' push\n` }, 0o755);
  site.configure({
    agents: { script: { kind: 'command', argv: [gate] } },
    briefs: { builder: './brief.md' },
    checks: [[gate]],
    escalation: [{ cli: 'script' }],
    deploy: { argv: [gate], revision: ['sh', '-c', 'cat marks/live || :'], health: [gate, 'health'], settle: '1ms' },
    trust: undefined,
  });
  await site.start();

  const ids = new Map();
  /** The model's `item-3.1` is the first child of whatever was filed as `item-3`. */
  const idOf = (name) => name.replace(/^[^.]+/, (first) => ids.get(first));
  const send = (name, action) => site.request('POST', `/items/${idOf(name)}/actions/${action}`, input);

  async function file(name, { path, body, briefLost }) {
    if (briefLost) write(root, { 'brief.md': null });
    const { body: answer } = await site.request('POST', path, {
      requestId: name,
      title: name,
      description: '',
      ...body,
    });
    if (briefLost) write(root, { 'brief.md': beside['brief.md'] });
    ids.set(name, (answer.incident ?? answer.intent ?? answer.research).id);
  }

  async function open(name, at, script) {
    const file = at === 'attempt' ? (await site.item(idOf(name))).attempts.at(-1).id : at;
    write(root, { script });
    renameSync(join(root, 'script'), join(root, 'marks', file));
  }

  /** The remote fetches it, since a push would wait at the gate. */
  function pushBeside(file) {
    git(repo.checkout, 'pull', repo.origin, 'main');
    write(repo.checkout, { [file]: repo.tip() });
    git(repo.checkout, 'add', file);
    git(repo.checkout, 'commit', '-m', 'Outside work');
    git(repo.origin, 'fetch', repo.checkout, 'main:main');
  }

  /** Resolves with the status of an action's answer. */
  async function make({ to, request, action, at, script, push }) {
    if (action) return (await send(to, action)).status;
    if (request) await file(to, request);
    if (script) await open(to, at, script);
    if (push) pushBeside(push);
  }

  return { ...site, idOf, send, make };
}
