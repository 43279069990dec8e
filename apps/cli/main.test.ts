// The built CLI against a real collector, which it starts itself.
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { bin, machine } from './testing/pawl.ts';

const here = machine(afterAll);
const { pawl } = here;
const marks = join(here.root, 'marks');
const says = (text) => expect.stringContaining(text);
let collector;

async function serve() {
  collector = here.start([bin, 'serve']);
  await Promise.race([once(collector.child.stdout, 'data'), collector.done]);
  expect(collector.stdout + collector.stderr).toContain('Listening on http://127.0.0.1:');
}

/** The description scripts the agents: see `agent.sh`. */
const file = async (title, script, ...flags) =>
  (await pawl('file', title, '-d', script, '--json', ...flags)).json().incident;

beforeAll(async () => {
  here.commit({ README: '' });
  for (const folder of [marks, join(here.home, 'work')]) mkdirSync(folder);
  copyFileSync(join(import.meta.dirname, '../collector/testing/agent.sh'), join(here.project, 'agent.sh'));
  here.write(
    'pawl.yaml',
    `repo: .
launcher: process
agents:
  script: { kind: command, argv: [./agent.sh], env: { MARKS: ${marks} } }
  billed: { kind: command, argv: [./agent.sh], accounts: { work: { home: ~/work } } }`,
  );
});

describe('with no collector', () => {
  test('a command says how to start one', async () => {
    expect(await pawl('list')).toMatchObject({ code: 1, stdout: '', stderr: says('Start one with `pawl serve`') });
  });

  test('in a subfolder, a command names the config above', async () => {
    const cwd = join(here.project, 'below');
    mkdirSync(cwd);
    const { code, stderr } = await here.start([bin, 'list'], { cwd }).done;
    expect([code, stderr]).toEqual([2, says(`--config ${join(here.project, 'pawl.yaml')}`)]);
  });

  test.each([
    [['lsit'], 'Did you mean list?'],
    [['list', '--limit', 'many'], 'whole number'],
    [['file', 'x', '--account', 'a', '--account', 'b'], 'only once'],
    [['file', 'x', '--unsafe', '--unsafe'], 'only once'],
    [['file', 'x', '--account'], 'argument missing'],
    [['token', 'owner'], 'assistant'],
    [['file', ' '], 'blank'],
    [['intent', 'import', 'nowhere'], 'nowhere does not exist'],
    [['--config', 'none.yaml', 'list'], 'pawl init'],
  ])('%j exits 2', async (words, message) => {
    expect(await pawl(...words)).toMatchObject({ code: 2, stderr: says(message) });
  });

  test('a filing whose answer is a fault of the store is not said to be undone', async () => {
    const server = createServer((_, response) => {
      response.writeHead(503, { 'content-type': 'application/problem+json', connection: 'close' });
      response.end(JSON.stringify({ status: 503, title: 'Down', code: 'store-unavailable', detail: 'No answer.' }));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close());
    await once(server, 'listening');
    here.write('down.yaml', 'home: .');
    here.write('token', 'secret');
    here.write('control-api.port', String(server.address().port));
    const { code, stderr } = await pawl('file', 'x', '--type', 'bug', '--config', 'down.yaml');
    expect([code, stderr]).toEqual([1, says('It may have been filed. Add --request-id')]);
  });

  test('bad usage is JSON too', async () => {
    const { code, json } = await pawl('show', '--json');
    expect([code, json().error]).toEqual([2, { code: 'usage', message: says("argument 'id'"), instead: [] }]);
  });

  test.each(['serve', 'list'])('%s refuses a bad config by its line', async (command) => {
    here.write('bad.yaml', 'repo: .\nslot: 2');
    const { code, json } = await pawl(command, '--config', 'bad.yaml', '--json');
    expect(code).toBe(2);
    expect(json().error).toMatchObject({ code: 'config-invalid', message: says('line 2: slot is not a known key') });
  });

  test('help has examples', async () => {
    expect(await pawl('help', 'do')).toMatchObject({ code: 0, stdout: says('Examples:\n  pawl do') });
  });
});

describe('with a collector', () => {
  beforeAll(serve);

  test('a second one on the same home is refused', async () => {
    expect(await pawl('serve')).toMatchObject({ code: 1, stderr: says('Another collector') });
  });

  test('an incident is filed, answered, released and landed', async () => {
    const script = 'builder#1: ask "Round up or down?"';
    const filed = await pawl('file', `Checkout is slow\n${script}`, '-p', 'p1', '--follow');
    const [id] = /inc-\w+/.exec(filed.stdout);
    const prefix = id.slice(0, 9);
    expect(filed).toMatchObject({ code: 1, stderr: says('needs-attention (needs-input)') });
    expect(filed.stdout).toMatch(/Round up or down\?[^]*answer --text TEXT .*recommended/);

    expect(await pawl('do', prefix, 'release')).toMatchObject({ code: 1, stderr: says(`pawl do ${id} answer`) });
    expect(await pawl('do', prefix, 'answer')).toMatchObject({ code: 2, stderr: says('--text is needed') });
    const stale = await pawl('do', prefix, 'answer', 'Up', '--revision', '1', '--json');
    expect([stale.code, stale.json().error.instead[0]]).toEqual([1, 'You can:']);

    const answered = await pawl('do', prefix, 'answer', '--text', 'Round up', '--follow');
    expect(answered).toMatchObject({ code: 0, stdout: says(`pawl do ${id} release`) });
    const released = (await pawl('do', prefix, 'release', '-f', '--json')).json();
    expect(released).toMatchObject({ state: 'resolved', type: 'performance', priority: 'P1', description: script });
    expect(here.git('rev-parse', 'main')).toBe(released.reviewedCommit);

    expect((await pawl('show', prefix)).stdout).toMatch(/owner: Round up[^]*reviewer +approved/);
    expect((await pawl('show', prefix, '--diff')).stdout).toContain(`+++ b/${id}.txt`);
    expect((await pawl('show', prefix, '--history')).stdout).toMatch(/owner +release/);
  });

  test('a report is printed whole, and so is the intent that it leads to', async () => {
    const { stdout } = await pawl('intent', 'research', 'Why?', '--follow');
    const [id] = /res-\w+/.exec(stdout);
    const report = /Report of the researcher, as of .*, revision \d+\n  Scripted report\./;
    expect(stdout).toMatch(report);
    expect((await pawl('show', id)).stdout).toMatch(report);
    expect((await pawl('do', id, 'create-intent')).stdout).toContain(`${id}.intent`);
  });

  test('a blocked family names the child to turn to, and a child what it starts after', async () => {
    const children = [
      { key: 'a', title: 'First', description: 'builder: ask Why', after: [] },
      { key: 'b', title: 'Second', description: 'Later', after: ['a'] },
    ];
    here.write(join(marks, 'split'), JSON.stringify({ decision: 'split', children }));
    const { id } = (await pawl('intent', 'add', 'Both', '-d', 'operator: cat $MARKS/split', '--json')).json().intent;
    expect((await pawl('do', id, 'start', '--follow')).stdout).toMatch(/\.1 +waiting-on-person +First/);
    expect((await pawl('show', id)).stdout).toMatch(/1 waiting, 1 waiting-on-person[^]*Second +after \S+\.1/);
    expect((await pawl('show', `${id}.2`)).stdout).toMatch(/Starts after\n.*First/);
  });

  test('logs -f prints each line once, across a collector that is killed', async () => {
    const { id } = await file('Restart', 'builder: echo first-line; await restarted; echo second-line; change');
    const logs = here.start([bin, 'logs', id, '-f']);
    await expect.poll(() => logs.stdout).toContain('first-line');
    collector.child.kill('SIGKILL');
    await expect.poll(() => logs.stderr).toContain('Waiting for it to come back');
    await serve();
    here.write(join(marks, 'restarted'));

    const { code, stdout, stderr } = await logs.done;
    expect(stdout.match(/\w+-line|── \w+/g)).toEqual(['── builder', 'first-line', 'second-line', '── reviewer']);
    expect([code, stderr]).toEqual([0, says('approved')]);
    const whole = (await pawl('logs', id, '--json')).json().logs;
    expect(whole).toMatchObject([{ role: 'builder', text: says('first-line\nsecond-line') }, { role: 'reviewer' }]);
    expect((await pawl('logs', id, 'reviewer', '--json')).json().logs).toMatchObject([{ text: says('"approved"') }]);
  });

  test('what users and agents wrote cannot drive the terminal', async () => {
    const title = 'Evil \x1b]0;owned\x07\x1b[2Jtitle\u009b31m';
    const { id } = await file(title, String.raw`builder: printf '\033[2Jwiped\n'; ask '\u001b[31mRed?'`, '--follow');
    for (const words of [['list'], ['search', 'evil'], ['show', id], ['logs', id]]) {
      const { stdout } = await pawl(...words);
      expect(stdout).toMatch(/Evil title|wiped/);
      expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
    }
    const { stdout, json } = await pawl('show', id, '--json');
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
    expect(json().title).toBe(title);
  });

  test('a repeated request id gives the same incident, and a description may come from standard input', async () => {
    const argv = [bin, 'file', 'Twice', '--description-file', '-', '--request-id', 'twice', '--json'];
    const send = async (input) => here.start(argv, { input }).done;
    const [first, again] = [(await send('builder: ask Why')).json(), (await send('builder: ask Why')).json()];
    expect(first.incident).toMatchObject({ id: again.incident.id, description: 'builder: ask Why' });
    expect(await send('other')).toMatchObject({ code: 1, stderr: says('another --request-id') });
  });

  test('lists page and filter, and an id must be unique', async () => {
    await file('One', 'builder: ask Why', '--follow');
    await file('Other', 'builder: ask Why', '--follow');
    const first = (await pawl('list', '--json', '-n', '1')).json();
    expect(first.items).toMatchObject([{ title: 'Other' }]);
    expect((await pawl('list', '--json', '--attention', '--after', first.next)).json().items[0].title).toBe('One');
    expect((await pawl('list', '--json', '-n', '2')).json().items).toMatchObject([
      { title: 'Other' },
      { title: 'One' },
    ]);
    expect((await pawl('search', 'nowhere', '--json')).json()).toEqual({ items: [], next: null });
    expect(await pawl('search', 'nowhere')).toMatchObject({ code: 0, stdout: '', stderr: says('Nothing matches') });
    expect(await pawl('show', 'inc-')).toMatchObject({ code: 2, stderr: says(`${first.items[0].id}  Other`) });
    expect(await pawl('show', 'x/y')).toMatchObject({ code: 1, stderr: says('pawl list') });
  });

  test('an issued credential acts as its actor, and lasts until it is renewed', async () => {
    const issue = async (...flags) => (await pawl('token', 'assistant', ...flags)).stdout.trim();
    const url = /http:\S+\d/.exec(collector.stdout + collector.stderr)[0];
    const status = async (token, body) => {
      const headers = { authorization: `Bearer ${token}`, connection: 'close' };
      return (await fetch(`${url}/${body ? 'incidents' : 'items'}`, { headers, ...(body && { method: 'POST', body }) }))
        .status;
    };
    const first = await issue();
    const unsafe = JSON.stringify({ requestId: 'r', title: 'x', type: 'bug', unsafe: true });
    expect([await issue(), await status(first), await status(first, unsafe)]).toEqual([first, 200, 403]);
    expect([await status(await issue('--renew')), await status(first)]).toEqual([200, 401]);
  });

  test('a selection is checked against the accounts that exist now', async () => {
    const billed = (...flags) => pawl('file', 'Billed', '--cli', 'billed', '--type', 'bug', '--json', ...flags);
    expect(await billed('--account', 'wrok')).toMatchObject({ code: 2, stderr: says('Did you mean "work"?') });
    expect(await billed('--unsafe')).toMatchObject({ code: 2, stderr: says('unsafe') });
    rmSync(join(here.home, 'work'), { recursive: true });
    const { code, json } = await billed();
    mkdirSync(join(here.home, 'work'));
    expect([code, json().error.code]).toEqual([1, 'accounts-missing']);
    expect((await pawl('search', 'billed', '--json')).json().items).toEqual([]);
  });

  test('a rate limit is lifted at the desk', async () => {
    await file('Limited', 'builder: exit 75', '--follow', '--cli', 'billed');
    await expect.poll(async () => (await pawl('do', 'desk')).stdout).toContain('pawl do desk reopen-accounts');
    expect((await pawl('do', 'desk', 'reopen-accounts')).code).toBe(0);
    expect(await pawl('do', 'desk', 'reopen-accounts')).toMatchObject({ code: 1, stderr: says('No action is open') });
  });

  test.runIf(process.platform === 'linux')('on a terminal, file follows the item', async () => {
    const run = here.start(['script', '-qec', `'${bin}' file Watched`, '/dev/null'], { input: null });
    expect(await run.done).toMatchObject({ code: 0, stdout: says('waiting for you to release it') });
  });

  test('SIGTERM stops it cleanly', async () => {
    const { home } = /in (?<home>\S+)\.\n/.exec(collector.stdout).groups;
    collector.child.kill();
    expect((await collector.done).code).toBe(0);
    expect(() => readFileSync(join(home, 'control-api.port'))).toThrow('ENOENT');
  });
});
