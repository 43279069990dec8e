// Each kind of work, with its steps on different seats. Ann's builds and Bob's reviews, and so also deploys and installs.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { git, write } from '../../../adapters/git/testing/project.ts';
import { gitHub } from '../../../adapters/github/testing/server.ts';
import { alert, notification } from '../../../adapters/monitors/testing/payloads.ts';
import { noPostgres, startPostgres } from '../../../adapters/sql/testing/postgres.ts';
import { attemptsAt, seatsOn } from '../testing/seats.ts';

const accounts = [['ann'], ['bob']];
const roles = { reviewer: { account: 'bob' }, operator: { account: 'bob' }, resolver: { account: 'bob' } };

/** The gate needs a tool on its own machine, and only installing a repair puts it there. */
const beside = {
  secret: 'a-secret-of-this-monitor',
  agent: `#!/bin/sh
{ case $PAWL_ITEM in inc-gate-*) echo 'builder: mkdir gate; change gate/tool "test -e fixed"' ;; esac; cat; } | "\${0%/*}/agent.sh"`,
  gate: `#!/bin/sh
[ -e "\${0%/*}/tool" ] || { echo '{"failure":"gate-defective","summary":"There is no tool."}'; exit 1; }
sh "\${0%/*}/tool"`,
  install: '#!/bin/sh\ncp gate/tool "${0%/*}" && echo "$PAWL_COMMIT" >> "${0%/*}/installs"',
};

describe.skipIf(noPostgres)('across two seats', () => {
  const endings = [];
  let server, ann, bob;
  beforeAll(async () => {
    server = await startPostgres();
    const settings = {
      roles,
      checks: [['true']],
      gates: { unit: { argv: ['./gate'], protected: ['gate/**'], install: ['./install'] } },
      resolvers: [{ account: 'bob' }],
      monitors: { prom: { kind: 'alertmanager', secretFile: './secret' } },
      watch: { shortest: '1s', longest: '1s' },
    };
    const options = { beside, agent: './agent', atEnd: (ending) => endings.push(ending) };
    [ann, bob] = (await seatsOn(server, accounts, settings, options)).seats;
  });
  afterAll(async () => {
    for (const ending of endings.toReversed()) await ending();
    await server.stop();
  });

  const where = ({ attempts }, first = ann) =>
    attempts.map(({ id, role }) => `${role} ${attemptsAt(first).includes(id) ? 'ann' : 'bob'}`);

  test('a change is deployed by one and probed by the other, and an unwell one is rolled back', async () => {
    ann.mark('deploy-fails');
    const id = await ann.file();
    await ann.until(id, 'deploy-failed');
    ann.unmark('deploy-fails');
    await ann.act(id, 'retry-deploy');
    const good = await ann.until(id, 'resolved');
    expect(where(good)).toEqual(['builder ann', 'checks ann', 'reviewer bob', 'deploy bob', 'deploy bob']);

    const sick = await bob.file('builder: change sick');
    await bob.until(sick, 'unhealthy');
    await ann.act(sick, 'rollback');
    await expect.poll(async () => [ann.live(), (await bob.get('/desk')).hold]).toEqual([good.reviewedCommit, true]);
    await expect.poll(async () => (await bob.get('/desk')).lane.holder).toBeNull();
    await bob.act(sick, 'cancel');
    await bob.post('/desk/actions/lift-hold', {});
    const mended = await ann.until(await ann.file('builder: rm sick; result changed Mended'), 'resolved');
    expect(ann.live()).toBe(mended.reviewedCommit);
  });

  test('a family is split by one and built by the other, in order', async () => {
    const child = (key, description, ...after) => ({ key, title: key, description, after });
    const children = [child('top', 'builder: change top'), child('end', 'builder: test -e top && change end', 'top')];
    write(ann.root, { 'marks/split': JSON.stringify({ decision: 'split', children }) });
    const request = { requestId: 'family', title: 'A family', description: 'operator: cat "$MARKS/split"' };
    const { id } = (await ann.post('/intents', request)).intent;
    await ann.act(id, 'start');
    expect(where(await bob.until(id, 'resolved'))).toEqual(['operator bob']);
    expect(git(ann.repo.origin, 'ls-tree', '--name-only', ann.live())).toMatch(/end\n[^]*top/);
  });

  test('runs resume on a repaired gate, which is installed once on each seat that runs it', async () => {
    const submit = async (brief) => {
      const phases = [{ name: 'one', brief, gate: 'unit' }];
      return (await ann.post('/runs', { requestId: randomUUID(), title: 'Port it', phases })).run.id;
    };
    const ids = [await submit('resolver: change fixed yes'), await submit('builder: change fixed yes')];
    const [{ run }] = await Promise.all(ids.map((id) => bob.until(id, 'blocked')));
    await ann.until(run.incident, 'approved');
    await ann.act(run.incident, 'release');
    const repair = await ann.until(run.incident, 'resolved');
    expect(where(repair).at(-1)).toBe('install bob');

    const [resolved] = await Promise.all(ids.map((id) => bob.until(id, 'succeeded')));
    expect(where(resolved)).toEqual(['builder ann', 'gate ann', 'gate ann', 'resolver bob', 'gate bob']);
    for (const { root } of [ann, bob])
      expect(readFileSync(join(root, 'installs'), 'utf8')).toBe(`${repair.reviewedCommit}\n`);
    // A run's change is filed by letter.
    await expect.poll(async () => (await ann.get('/items?prefix=run-')).items).toHaveLength(4);
    for (const id of ids) await ann.until(`${id}.change`, 'resolved');
    expect(git(ann.repo.origin, 'show', `${ann.live()}:fixed`)).toBe('yes');
  });

  test('one seat keeps a deadline that was set by the other, which has stopped', async () => {
    await bob.request('POST', '/hooks/prom', notification(alert()), { token: beside.secret });
    const { id } = await ann.post('/triage/incidents', { fingerprints: [alert().fingerprint], title: 'Checkout' });
    await ann.act(id, 'decide');
    await bob.until(id, ({ state, deployedCommit }) => state === 'verifying' && deployedCommit);
    await bob.stop();
    await ann.until(id, 'resolved');
    const { history } = await ann.get(`/items/${id}/history`);
    expect(history.filter(({ event }) => event.type === 'watch-due')).toHaveLength(1);
    expect([...ann.failures, ...bob.failures]).toEqual([]);
  });

  test("a pull request is polled by one, and a person's push to it is reviewed and merged by the other", async () => {
    let forge;
    async function settings({ repo, root }) {
      forge = await gitHub(repo.origin);
      write(root, { token: forge.token });
      const github = {
        repo: 'acme/shop',
        tokenFile: join(root, 'token'),
        api: forge.url,
        poll: '200ms',
        label: 'pawl',
      };
      return { roles, trust: undefined, land: 'pull-request', github };
    }
    const [builder, reviewer] = (await seatsOn(server, accounts, settings)).seats;
    // A seat that stops gives up its claim to poll.
    await reviewer.stop();
    const polls = forge.log.length;
    const id = await builder.file('builder: await go; change');
    await expect.poll(() => forge.log.length).toBeGreaterThan(polls);
    await reviewer.start();
    builder.mark('go');
    const { pull } = await reviewer.until(id, ({ state, pull }) => state === 'approved' && pull);

    const { checkout, origin, advance } = builder.repo;
    git(checkout, 'pull', origin, `pawl/${id}`);
    write(checkout, { theirs: 'Theirs.' });
    git(checkout, 'add', '.');
    git(checkout, 'commit', '-m', 'Add theirs');
    git(checkout, 'push', origin, `HEAD:pawl/${id}`);
    await reviewer.until(id, ({ reason }) => reason === 'review-failed');
    expect(await reviewer.get(`/items/${id}/diff`)).toEqual(await builder.get(`/items/${id}/diff`));
    await reviewer.act(id, 'review-again');
    await reviewer.until(id, 'approved');

    git(checkout, 'reset', '--hard', builder.repo.first);
    advance({ meanwhile: 'Meanwhile.' });
    await reviewer.act(id, 'release');
    const done = await builder.until(id, ({ state, reason }) => state === 'resolved' || reason);
    expect([done.deployedCommit, builder.live()]).toEqual(Array(2).fill(forge.pull(pull.number).merged));
    expect(git(origin, 'ls-tree', '--name-only', 'main')).toMatch(/meanwhile\ntheirs/);
    expect(forge.log.filter((line) => /POST|PUT/.test(line))).toEqual(['201 POST /pulls', '200 PUT /pulls/1/merge']);
    expect([...builder.failures, ...reviewer.failures]).toEqual([]);
  });
});
