// Alertmanager's webhook, and Grafana's, which extends it.
import * as z from 'zod';
import { instant, text } from './fields.ts';
import { paragraphs, parseJson, type Reading, type Report } from './report.ts';

const status = z.enum(['firing', 'resolved']);
const pairs = z.record(z.string(), z.string());

const alert = z.object({
  status: status.optional(),
  labels: pairs,
  annotations: pairs.nullish(),
  startsAt: instant,
  endsAt: instant.nullish(),
  fingerprint: text,
  values: z.record(z.string(), z.number().nullable()).nullish(),
});

const notification = z.object({ status, alerts: z.array(alert), truncatedAlerts: z.number().nullish() });

type Alert = z.output<typeof alert>;

const listed = (title: string, values: Readonly<Record<string, string | number | null>>): string | null => {
  const entries = Object.entries(values)
    .map(([name, value]) => `${name}=${value}`)
    .sort();
  return entries.length === 0 ? null : `${title}: ${entries.join(', ')}`;
};

/** Old versions give no status for each alert. There, one that has ended has an end after its start. */
const statusOf = (alert: Alert, group: Report['status']): Report['status'] =>
  alert.status ?? ((alert.endsAt ?? 0) >= Math.max(alert.startsAt, 1) ? 'resolved' : group);

function reportOf(alert: Alert, group: Report['status']): Report {
  const { alertname, ...labels } = alert.labels;
  const { summary, description, message, ...notes } = alert.annotations ?? {};
  const sorted = Object.entries(alert.labels).sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    key: alert.fingerprint || JSON.stringify(sorted),
    occurrence: String(alert.startsAt),
    status: statusOf(alert, group),
    // Go writes a time that was never set as the year 1.
    happenedAt: alert.startsAt > 0 ? alert.startsAt : null,
    level: labels.severity ?? labels.level ?? labels.priority ?? 'unrated',
    name: alertname ?? 'Unnamed alert',
    message: paragraphs(
      summary,
      description,
      message,
      ...Object.entries(notes).map(([name, note]) => `${name}: ${note}`),
      listed('Labels', labels),
      listed('Values', alert.values ?? {}),
    ),
    release: labels.release ?? labels.version,
  };
}

export function readAlerts(body: string): Reading {
  const { status, alerts, truncatedAlerts } = parseJson(notification, body, 'The notification');
  return { reports: alerts.map((alert) => reportOf(alert, status)), dropped: truncatedAlerts ?? 0 };
}
