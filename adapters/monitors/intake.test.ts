import { describe, expect, test } from 'vitest';
import { observation } from '../../core/signal/observation.ts';
import { observe, readProbe, receive, repositoryOf } from './index.ts';
import { alert, entry, lines, notification, sentryEvent, sentryIssue, sentryMetric, sign } from './testing/payloads.ts';

const now = Date.parse('2024-05-02T00:00:00Z');
const files = [
  'home/logo@3.app.js',
  'src/server.js',
  'src/checkout/cart.js',
  'cart.js',
  'pay/charge.py',
  'src/main/java/com/shop/Tax.java',
];
const lens = { monitor: 'm', severities: {}, repository: repositoryOf(files), components: {}, redact: (text) => text };
const seen = ({ reports }, own = {}) =>
  reports.map((report) => {
    const sighting = observe(report, { ...lens, userKey: 'k', probe: null, now, ...own });
    return { ...sighting, ...observation.parse(sighting.observation) };
  });

const grafana = { signingKey: null, signatureHeader: 'signature', timestampHeader: 'timestamp' };
const deliver = (hook, text, headers) =>
  receive(
    { secret: 'hush', priority: 'err', ...grafana, ...hook },
    { header: (name) => headers[name.toLowerCase()], body: Buffer.from(text), now },
  );
function read(kind, payload, own) {
  const text = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const headers = { authorization: 'Bearer hush', 'sentry-hook-signature': sign('hush', text) };
  return seen(deliver({ kind }, text, headers), own);
}

describe('who may deliver', () => {
  const body = '{ "status": "firing", "alerts": [], "action": "created", "data": {} }';
  const authorization = 'Bearer hush';
  const signature = sign('hush', body);
  const stamped = (timestamp) => ({ timestamp: String(timestamp), signature: sign('hush', `${timestamp}:${body}`) });
  const keyed = { kind: 'grafana', signingKey: 'key' };

  test.each([
    [{ kind: 'alertmanager' }, { authorization }],
    [{ kind: 'grafana' }, { authorization }],
    [{ kind: 'grafana' }, { signature }],
    [{ kind: 'grafana' }, stamped(now / 1000 - 60)],
    [keyed, { authorization, signature: sign('key', body) }],
    [{ kind: 'sentry' }, { 'sentry-hook-signature': signature }],
    [{ kind: 'sentry' }, { 'sentry-app-signature': signature }],
  ])('%j takes %j', (hook, headers) => {
    expect(deliver(hook, body, headers).reports).toEqual([]);
  });

  test.each([
    [{ kind: 'alertmanager' }, {}],
    [{ kind: 'alertmanager' }, { authorization: 'Bearer hus' }],
    [{ kind: 'journal' }, { signature }],
    [{ kind: 'grafana' }, {}],
    [{ kind: 'grafana' }, { authorization, signature: sign('hush', `${body} `) }],
    [{ kind: 'grafana' }, { authorization: 'Bearer other', signature }],
    [{ kind: 'grafana' }, stamped(now / 1000 - 600)],
    [keyed, { authorization }],
    [keyed, { signature: sign('key', body) }],
    [{ kind: 'sentry' }, { authorization }],
    [{ kind: 'sentry' }, { 'sentry-hook-signature': sign('hush', JSON.stringify(JSON.parse(body))) }],
  ])('%j refuses %j', (hook, headers) => {
    expect(() => deliver(hook, body, headers)).toThrow(expect.objectContaining({ code: 'unauthorized' }));
  });
});

describe('alerts', () => {
  test('an alert is read whole', () => {
    expect(read('alertmanager', notification(alert()))).toMatchObject([
      {
        fingerprint: 'm.00c0ffee00c0ffee',
        status: 'firing',
        happenedAt: Date.parse('2024-05-01T10:00:00.123Z'),
        level: 'warning',
        severity: 2,
        name: 'CheckoutErrors',
        message: 'Checkout is failing\nLabels: job=shop, severity=warning',
      },
    ]);
  });

  test('a resend is the same occurrence, and a new start is another', () => {
    const resent = alert({ startsAt: '2024-05-01T10:00:00.123Z', annotations: { summary: 'Now at 9%' } });
    const [first, second, third] = read(
      'grafana',
      notification(alert(), resent, alert({ startsAt: '2024-05-01T11:00:00Z' })),
    );
    expect(second.occurrence).toBe(first.occurrence);
    expect(third.occurrence).not.toBe(first.occurrence);
  });

  test('each alert of a group has its own status, in old payloads too', () => {
    const old = { status: undefined, fingerprint: undefined };
    const ended = alert({ ...old, endsAt: '2024-05-01T11:00:00Z', labels: { b: '2', a: '1' } });
    const found = read(
      'alertmanager',
      notification(alert({ status: 'resolved' }), ended, alert({ ...old, labels: { a: '1', b: '2' } })),
    );
    expect(found.map(({ status }) => status)).toEqual(['resolved', 'resolved', 'firing']);
    expect(found[1].fingerprint).toBe(found[2].fingerprint);
  });

  test("the owner's words for levels come first, and an unknown one is 2", () => {
    const alerts = ['Critical', 'ticket', 'constructor', 'warning'].map((severity) => alert({ labels: { severity } }));
    const found = read('grafana', notification(...alerts), { severities: { warning: 3, ticket: 1 } });
    expect(found.map(({ severity }) => severity)).toEqual([4, 1, 2, 3]);
  });

  test('a time in the future is taken as now, and long text is cut', () => {
    const long = alert({
      startsAt: '2999-01-01T00:00:00Z',
      labels: { alertname: '😀'.repeat(900) },
      values: { A: null },
    });
    const [{ happenedAt, name }] = read('grafana', notification(long));
    expect([happenedAt, name.length, name.isWellFormed()]).toEqual([now, 200, true]);
  });

  test('a start that was never set is taken as now', () => {
    const unset = alert({ startsAt: '0001-01-01T00:00:00Z' });
    expect(read('grafana', notification(unset))).toMatchObject([{ status: 'firing', happenedAt: now }]);
  });

  test('a bad payload is refused by its field, and never quoted', () => {
    expect(() => read('alertmanager', notification(alert({ startsAt: 'today' })))).toThrow(
      /alerts\.0\.startsAt: must be/,
    );
    expect(() => read('alertmanager', 'password=hunter2')).toThrow(/^The notification is not JSON\.$/);
  });
});

describe('Sentry', () => {
  test('an event gives its in-repo frames, innermost first, and nothing of the person', () => {
    const [found] = read('sentry', sentryEvent());
    expect(found).toMatchObject({
      fingerprint: 'm.4711',
      happenedAt: 1_714_557_600_250,
      name: 'TypeError',
      severity: 3,
      release: 'shop@1.4.0',
      component: 'checkout',
      user: expect.stringMatching(/^[\da-f]{16}$/),
      frames: [
        { file: 'src/checkout/cart.js', line: 7, function: 'total' },
        { file: 'src/server.js', line: 20, function: 'handle' },
      ],
    });
    expect(JSON.stringify(found)).not.toMatch(/ada@|192\.0|chocolate/);
    expect(read('sentry', sentryEvent(), { components: { all: ['src'], till: ['src/checkout'] } })[0].component).toBe(
      'till',
    );
  });

  test("a file of the repository and a release's number are not taken for personal data", () => {
    const stacktrace = { frames: [{ filename: '/srv/home/logo@3.app.js' }] };
    expect(read('sentry', sentryEvent({ exception: null, stacktrace, release: 'shop@10.2.0.1' }))).toMatchObject([
      { frames: [{ file: 'home/logo@3.app.js' }], release: 'shop@10.2.0.1' },
    ]);
  });

  test('a user with a blank id is known by what else there is', () => {
    const userOf = (user) => read('sentry', sentryEvent({ user }))[0].user;
    expect(userOf({ id: '', username: 'ada' })).toBe(userOf({ id: 'ada' }));
  });

  test('an issue brings its totals, and what people do to it raises nothing', () => {
    expect(read('sentry', sentryIssue('unresolved'))).toMatchObject([
      { fingerprint: 'm.4711', severity: 4, tally: { count: 31, users: 4 } },
    ]);
    for (const action of ['resolved', 'assigned', 'archived']) expect(read('sentry', sentryIssue(action))).toEqual([]);
    expect(read('sentry', { action: 'created', data: { installation: {} } })).toEqual([]);
  });

  test('a metric alert fires and resolves', () => {
    const [fired, ended] = ['critical', 'resolved'].flatMap((action) => read('sentry', sentryMetric(action)));
    const message = '900 ms in the last 10 minutes\nMeasure: p95(span.duration)\nProjects: shop';
    expect(fired).toMatchObject({ status: 'raised', severity: 4, name: 'Slow', message });
    expect(ended).toMatchObject({ status: 'resolved', fingerprint: fired.fingerprint });
  });
});

describe('the journal', () => {
  test('errors that differ only in their numbers share a fingerprint, and lower priorities are passed over', () => {
    const text = lines(
      entry(),
      entry({ __CURSOR: 'b', MESSAGE: 'order 99f0 failed' }),
      entry({ MESSAGE: 'disk full' }),
      entry({ PRIORITY: '6' }),
    );
    const [first, second, third, ...rest] = read('journal', `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`);
    expect(first).toMatchObject({ happenedAt: 1_714_557_600_250, name: 'shop.service', level: 'err' });
    expect(second.fingerprint).toBe(first.fingerprint);
    expect(second.occurrence).not.toBe(first.occurrence);
    expect(third.fingerprint).not.toBe(first.fingerprint);
    expect(rest).toEqual([]);
  });

  test('a value may be bytes, null or repeated', () => {
    const bytes = [...Buffer.from('\x1b[31mcafé\x07')];
    const found = read(
      'journal',
      lines(...[bytes, null, [null, 'twice'], [bytes, 'b']].map((MESSAGE) => entry({ MESSAGE }))),
    );
    expect(found.map(({ message }) => message)).toEqual([
      'café',
      '(The journal left the message out.)',
      'twice',
      'café',
    ]);
  });

  test("a unit's failure is one occurrence, though the manager logs it twice and as a warning", () => {
    const manager = {
      _SYSTEMD_UNIT: 'user@1000.service',
      USER_UNIT: 'shop.service',
      USER_INVOCATION_ID: 'r1',
      PRIORITY: '4',
    };
    const exit = { ...manager, MESSAGE_ID: '98e322203f7a4ed290d09fe03c09fe15' };
    const failure = { ...manager, __CURSOR: 'b', MESSAGE_ID: 'd9b373ed55a64feb8242e02dbe79a49c' };
    const found = read(
      'journal',
      lines(entry({ ...exit, EXIT_STATUS: '1' }), entry(failure), entry({ ...exit, EXIT_STATUS: '0' })),
    );
    const { fingerprint, occurrence } = found[0];
    expect(found).toMatchObject(Array(2).fill({ name: 'shop.service failed', fingerprint, occurrence }));
  });

  test.each([
    [
      'TypeError: no\n    at route (/srv/node_modules/x/cart.js:1:1)\n    at async total (file:///srv/src/checkout/cart.js:7:3)',
      'src/checkout/cart.js',
      'total',
    ],
    [
      'Traceback:\n  File "/srv/cart.js", line 2, in main\n  File "/srv/pay/charge.py", line 7, in bill\nKeyError: 1',
      'pay/charge.py',
      'bill',
    ],
    ['java.lang.IllegalStateException\n\tat com.shop.Tax.rate(Tax.java:7)', 'src/main/java/com/shop/Tax.java', 'rate'],
    ['panic: no\n\t/srv/pay/charge.py:7 +0x1d', 'pay/charge.py', null],
  ])('frames are found in %j', (MESSAGE, file, name) => {
    expect(read('journal', lines(entry({ MESSAGE })))[0].frames[0]).toEqual({ file, line: 7, function: name });
  });

  test('a bad line is named', () => {
    expect(() => read('journal', `${lines(entry())}\n{"MESSAGE":`)).toThrow('Line 3 is not JSON.');
    expect(() => read('journal', lines(notification(alert())))).toThrow('no field of a journal entry');
  });
});

describe('probes', () => {
  const run = (fields) =>
    seen(
      readProbe({
        monitor: 'm',
        kind: 'command',
        level: 'error',
        startedAt: 5,
        failure: null,
        stdout: '',
        stderr: '',
        truncated: false,
        ...fields,
      }),
    );

  test('success raises nothing, and each failed run is an occurrence of one fingerprint', () => {
    expect(run({ stdout: '{"ok":true}' })).toEqual([]);
    const [first, second] = [5, 6].flatMap((startedAt) => run({ failure: 'exited 1', stderr: 'no', startedAt }));
    expect(first).toMatchObject({ message: 'The probe exited 1.\nno', severity: 3, fingerprint: second.fingerprint });
    expect(first.occurrence).not.toBe(second.occurrence);
  });

  test('a command may list problems, and one with an id is counted once', () => {
    const stdout = `checking\n${lines({ fingerprint: 'a', message: 'KeyError: x', id: 1 }, { fingerprint: 'b', message: 'y', level: 'info' })}`;
    const [a, b] = run({ stdout, failure: 'exited 1' });
    expect([a.name, a.severity, b.name, b.severity]).toEqual(['KeyError', 3, 'b', 1]);
    expect(run({ stdout, startedAt: 9 })[0].occurrence).toBe(a.occurrence);
  });

  test('a broken probe says nothing about production', () => {
    expect(() => run({ failure: 'exited 127' })).toThrow('could not be run');
    expect(() => run({ stdout: '{"fingerprint":"a"}' })).toThrow(/Line 1.*message/);
  });
});
