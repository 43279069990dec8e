// The webhooks of a Sentry integration. A request's headers, cookies and variables are never read, so never stored.
import * as z from 'zod';
import { id, instant, text } from './fields.ts';
import { paragraphs, parseJson, type RawFrame, type Reading, type Report } from './report.ts';

const metadata = z.object({ type: text, value: text, filename: text, function: text }).nullish();

const issue = z.object({
  id,
  title: z.string(),
  culprit: text,
  level: text,
  status: text,
  metadata,
  count: z.coerce.number().int().min(0).default(1),
  userCount: z.number().int().min(0).default(0),
  firstSeen: instant.nullish(),
  lastSeen: instant,
});

const frame = z.object({
  filename: text,
  abs_path: text,
  function: text,
  lineno: z.number().nullish(),
  in_app: z.boolean().nullish(),
});

const stacktrace = z.object({ frames: z.array(frame.nullable()).nullish() }).nullish();

const event = z.object({
  event_id: id,
  issue_id: id,
  title: z.string(),
  culprit: text,
  message: text,
  level: text,
  release: text,
  timestamp: z.union([z.number().transform((seconds) => Math.round(seconds * 1000)), instant]),
  metadata,
  exception: z.object({ values: z.array(z.object({ type: text, stacktrace }).nullable()).nullish() }).nullish(),
  stacktrace,
  user: z.object({ id: z.union([text, id]), email: text, username: text, ip_address: text }).nullish(),
});

const metricAlert = z.object({
  id,
  date_started: instant,
  projects: z.array(z.string()).nullish(),
  alert_rule: z.object({ id, name: z.string(), aggregate: text, query: text, environment: text }),
});

const hook = z.object({
  action: z.string(),
  data: z.object({
    issue: issue.optional(),
    event: event.optional(),
    error: event.optional(),
    metric_alert: metricAlert.optional(),
    description_text: text,
  }),
});

/** The other actions are things that people did to the issue. */
const recurrences = new Set(['created', 'unresolved']);

function fromIssue({ metadata, ...found }: z.output<typeof issue>): Report {
  return {
    key: found.id,
    occurrence: `seen-${found.lastSeen}`,
    status: 'happened',
    happenedAt: found.lastSeen,
    level: found.level ?? 'error',
    name: metadata?.type ?? found.title,
    message: paragraphs(found.title, found.culprit),
    frames: metadata?.filename ? [{ file: metadata.filename, line: null, function: metadata.function ?? null }] : [],
    tally: { count: found.count, users: found.userCount, since: found.firstSeen ?? found.lastSeen },
  };
}

function fromEvent({ user, ...found }: z.output<typeof event>): Report {
  // Sentry lists exceptions, and the frames of each, oldest first.
  const thrown = found.exception?.values?.at(-1);
  const frames = ((thrown?.stacktrace ?? found.stacktrace)?.frames ?? []).toReversed().flatMap((frame): RawFrame[] => {
    const file = frame?.filename ?? frame?.abs_path;
    return frame && file
      ? [{ file, line: frame.lineno ?? null, function: frame.function ?? null, own: frame.in_app }]
      : [];
  });
  return {
    key: found.issue_id,
    occurrence: found.event_id,
    status: 'happened',
    happenedAt: found.timestamp,
    level: found.level ?? 'error',
    name: thrown?.type ?? found.metadata?.type ?? found.title,
    message: paragraphs(found.title, found.message, found.culprit),
    release: found.release,
    user: user?.id || user?.email || user?.username || user?.ip_address,
    frames,
  };
}

/** The action is `warning`, `critical` or `resolved`. Sentry sends each change once, and nothing in between. */
function fromMetric(alert: z.output<typeof metricAlert>, action: string, description?: string | null): Report {
  const { aggregate, query, environment, ...rule } = alert.alert_rule;
  const watched = Object.entries({
    Measure: aggregate,
    Query: query,
    Environment: environment,
    Projects: alert.projects?.join(', '),
  });
  return {
    key: `rule-${rule.id}`,
    // Passing from warning to critical is news, though Sentry keeps the id.
    occurrence: `${alert.id}-${action}`,
    status: action === 'resolved' ? 'resolved' : 'raised',
    happenedAt: alert.date_started,
    level: action,
    name: rule.name,
    message: paragraphs(description, ...watched.map(([name, value]) => value && `${name}: ${value}`)),
  };
}

/** The resource is told by the body, since the header that names it is not signed. */
export function readSentry(body: string): Reading {
  const { action, data } = parseJson(hook, body, 'The webhook');
  const happened = data.event ?? data.error;
  if (happened) return { reports: [fromEvent(happened)] };
  if (data.metric_alert) return { reports: [fromMetric(data.metric_alert, action, data.description_text)] };
  const recurred = recurrences.has(action) && (data.issue?.status ?? 'unresolved') === 'unresolved';
  return { reports: data.issue && recurred ? [fromIssue(data.issue)] : [] };
}
