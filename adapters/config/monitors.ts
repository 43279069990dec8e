// What watches production, and how far Pawl may go by itself about what is found.
import { normalize } from 'node:path';
import * as z from 'zod';
import { defaultPolicy } from '../../core/policy.ts';
import { journalPriorities } from '../../core/signal/observation.ts';
import { DAY_MS, MINUTE_MS } from '../../core/time.ts';
import { classes, SHORTEST_DEADLINE_MS } from '../../core/trust/rungs.ts';
import type { Rung, Rungs, TrustClass } from '../../core/trust/rungs.ts';
import * as field from './fields.ts';

const severity = z.enum(['1', '2', '3', '4']).transform(Number);
const header = z.string().regex(/^[\w-]+$/, 'is not a header name');

const common = {
  threshold: field.positive.optional(),
  severities: z.record(field.text.toLowerCase(), severity).default({}),
};

/** A monitor that only posts is known to be alive for `heartbeat` after a delivery, or after `health` passes. */
const posting = {
  ...common,
  secretFile: field.path,
  heartbeat: field.timeLimit.optional(),
  health: field.probe.optional(),
};

const alerting = { ...posting, watchdog: field.text.default('Watchdog') };

const monitor = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('alertmanager'), ...alerting }),
  z.strictObject({
    kind: z.literal('grafana'),
    ...alerting,
    signingKeyFile: field.path.optional(),
    signatureHeader: header.default('X-Grafana-Alerting-Signature'),
    timestampHeader: header.default('X-Grafana-Alerting-Timestamp'),
  }),
  z.strictObject({ kind: z.literal('sentry'), ...posting }),
  z
    .strictObject({
      kind: z.literal('journal'),
      ...posting,
      secretFile: field.path.optional(),
      argv: field.argv.optional(),
      units: z.array(field.text).default([]),
      priority: z.enum(journalPriorities).default('err'),
    })
    .refine(
      ({ secretFile, argv, units }) => secretFile ?? argv ?? units[0],
      'needs units or argv to follow a journal, or secretFile to be sent one',
    ),
  z
    .strictObject({
      kind: z.literal('probe'),
      ...common,
      url: field.url.optional(),
      argv: field.argv.optional(),
      every: field.timeLimit.prefault('1m'),
      timeout: field.timeLimit.prefault('20s'),
      level: field.text.default('error'),
      ...field.environment,
    })
    .refine(({ url, argv }) => !url !== !argv, 'needs either url or argv'),
]);

export const monitors = z.record(field.name, monitor).transform(field.withIds).default([]);

export type Monitor = z.output<typeof monitors>[number];

const rungIn = (name: TrustClass): z.ZodOptional<z.ZodType<Rung, string>> =>
  z
    .enum(['1', '2', '3'])
    .transform((digit) => Number(digit) as Rung)
    .refine((rung) => rung <= classes[name].ceiling, `cannot be above its ceiling of ${classes[name].ceiling}`)
    .optional();

const fixRung = rungIn('incident-fix:sev:low');
const fixRungs = z.union([fixRung, z.strictObject({ 'sev:low': fixRung, 'sev:high': fixRung })], {
  error: 'must be 1, 2 or 3, or give one of those to sev:low and to sev:high',
});

const classNames = Object.keys(classes) as TrustClass[];
const perClass = <T>(value: (name: TrustClass) => T): Record<TrustClass, T> =>
  Object.fromEntries(classNames.map((name) => [name, value(name)])) as Record<TrustClass, T>;

/** `incident-fix` sets both of its scopes, unless one is named in full. */
export const trust = z
  .strictObject({ 'incident-fix': fixRungs.optional(), ...perClass(rungIn) })
  .transform(({ 'incident-fix': fix, ...named }): Rungs => {
    const [low, high] = typeof fix === 'object' ? [fix['sev:low'], fix['sev:high']] : [fix, fix];
    const scoped: Partial<Rungs> = { 'incident-fix:sev:low': low, 'incident-fix:sev:high': high };
    return perClass((name) => named[name] ?? scoped[name] ?? classes[name].start);
  })
  .prefault({});

const folder = field.text.transform((path) => normalize(path).replace(/\/\**$/, ''));

export const incidentSettings = {
  components: z.record(field.name, z.array(folder)).default({}),
  incidentSlots: field.count.default(defaultPolicy.fixes.slots),
  fixesPerDay: field.count.default(defaultPolicy.fixes.perDay),
  shortestHighDeadline: field.duration
    .refine((ms) => ms >= SHORTEST_DEADLINE_MS && ms <= DAY_MS, 'must be from 15m to 24h')
    .default(defaultPolicy.fixes.shortestHighDeadlineMs),
  watch: z
    .strictObject({
      shortest: field.duration.default(defaultPolicy.watch.shortestMs),
      longest: field.duration.default(defaultPolicy.watch.longestMs),
    })
    .refine(
      ({ shortest, longest }) => shortest > 0 && shortest <= longest,
      'needs shortest above 0, and at most longest',
    )
    .prefault({}),
  remediations: z
    .record(
      field.name,
      z.preprocess(
        (value) => (Array.isArray(value) ? { argv: value } : value),
        z.strictObject({ argv: field.argv, timeout: field.timeLimit.prefault('10m'), ...field.environment }),
      ),
    )
    .transform(field.withIds)
    .default([]),
  triage: z
    .strictObject({
      every: field.timeLimit.default(5 * MINUTE_MS),
      severity: severity.default(3),
      count: field.positive.default(1),
    })
    .optional(),
};
