import { createHmac } from 'node:crypto';

export const sign = (key, body) => createHmac('sha256', key).update(body).digest('hex');

export const alert = (fields = {}) => ({
  status: 'firing',
  labels: { alertname: 'CheckoutErrors', severity: 'warning', job: 'shop' },
  annotations: { summary: 'Checkout is failing' },
  startsAt: '2024-05-01T12:00:00.123456789+02:00',
  endsAt: '0001-01-01T00:00:00Z',
  fingerprint: '00c0ffee00c0ffee',
  ...fields,
});

export const notification = (...alerts) => ({ version: '4', status: 'firing', receiver: 'pawl', alerts });

export const sentryEvent = (fields = {}) => ({
  action: 'triggered',
  data: {
    event: {
      event_id: 'e1',
      issue_id: '4711',
      project: 1,
      level: 'error',
      title: 'TypeError: total is undefined',
      timestamp: 1_714_557_600.25,
      release: 'shop@1.4.0',
      user: { id: 42, email: 'ada@example.com', ip_address: '192.0.2.7' },
      request: { headers: [['Cookie', 'sid=chocolate-chip']] },
      exception: {
        values: [
          { type: 'RangeError', stacktrace: null },
          {
            type: 'TypeError',
            stacktrace: {
              frames: [
                { filename: 'node_modules/router/cart.js', function: 'route', lineno: 9, in_app: false },
                { filename: 'app:///src/server.js', function: 'handle', lineno: 20, in_app: true },
                { filename: '/srv/shop/src/checkout/cart.js', function: 'total', lineno: 7, in_app: true },
              ],
            },
          },
        ],
      },
      ...fields,
    },
  },
});

export const sentryIssue = (action, fields = {}) => ({
  action,
  data: {
    issue: {
      id: '4711',
      title: 'TypeError: total is undefined',
      level: 'fatal',
      status: 'unresolved',
      metadata: { type: 'TypeError', filename: 'src/checkout/cart.js' },
      count: '31',
      userCount: 4,
      lastSeen: '2024-05-01T10:00:00.250000Z',
      ...fields,
    },
  },
});

export const sentryMetric = (action, rule = '3') => ({
  action,
  data: {
    description_text: '900 ms in the last 10 minutes',
    metric_alert: {
      id: '9',
      date_started: '2024-05-01T10:00:00.000000Z',
      date_closed: null,
      projects: ['shop'],
      alert_rule: { id: rule, name: 'Slow', aggregate: 'p95(span.duration)', query: '', environment: null },
    },
  },
});

export const entry = (fields = {}) => ({
  __CURSOR: 's=1;i=1',
  __REALTIME_TIMESTAMP: '1714557600250999',
  PRIORITY: '3',
  _SYSTEMD_UNIT: 'shop.service',
  MESSAGE: 'order 1234 failed',
  ...fields,
});

export const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
