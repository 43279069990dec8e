// Every key of pawl.yaml. A new section is a schema made of `fields.ts` and one line in `settings`.
import { isAbsolute, normalize } from 'node:path';
import * as z from 'zod';
import { agentRoles } from '../../core/attempt/roles.ts';
import { agents, wish } from './agents.ts';
import * as field from './fields.ts';
import { github } from './github.ts';
import { parseListen } from './locate.ts';
import { incidentSettings, monitors, trust } from './monitors.ts';
import { runSettings } from './runs.ts';
import { builtInTaxonomy } from './taxonomy.ts';

/** As git reads it: with a colon before the first slash it is a URL, and otherwise a path. */
const repo = field.text
  .refine((value) => !value.startsWith('-'), 'must be a URL or a path')
  .transform((value) => (/^[^/]+:/.test(value) ? value : field.fromConfig(value)));

const branch = z.string().regex(/^(?![-/.])(?!.*(?:\.\.|\/[/.]|@\{))[^\s~^:?*[\\]+(?<![/.]|\.lock)$/, {
  error: 'is not a valid branch name',
});

const listen = z
  .string()
  .transform(parseListen)
  .pipe(z.object({ host: z.string(), port: z.number() }, { error: 'must be HOST:PORT, such as 127.0.0.1:8400' }));

const hostName = z
  .string()
  .toLowerCase()
  .regex(/^(?:[\w.-]+|\[[\da-f:.]+\])$/, 'must be a host name, without a scheme or port');

const copied = field.text
  .transform(normalize)
  .refine((to) => !isAbsolute(to) && !/^(?:\.\.?|~|\.git)(?:\/|$)/.test(to), 'must be a file beside or below this one')
  .transform((to) => ({ from: field.fromConfig(to), to }));

const workspace = z.strictObject({ setup: field.commands, copy: z.array(copied).default([]), ...field.environment });

const deploy = z.strictObject({
  argv: field.argv.optional(),
  revision: field.probe,
  health: field.probe.optional(),
  /** What an export lacks, and the deploy command does not need from it. */
  without: z.array(z.enum(['submodules', 'lfs'])).default([]),
  settle: field.timeLimit.prefault('60s'),
  timeout: field.timeLimit.prefault('30m'),
  ...field.environment,
});

const incidentType = z
  .strictObject({
    id: field.name,
    label: field.text.optional(),
    keywords: z.array(field.text).default([]),
    categories: z.array(field.text).default([]),
    rows: z.array(field.text).optional(),
  })
  .transform((type) => ({ ...type, label: type.label ?? type.id }));

const taxonomy = z
  .array(incidentType)
  .min(1, 'needs at least one type; leave it out for the built-in ones')
  .refine((types) => new Set(types.map(({ id }) => id)).size === types.length, 'lists an id twice');

const harness = z
  .strictObject({ home: field.path.optional(), url: field.url.optional(), tokenFile: field.path.optional() })
  .refine(({ home, url, tokenFile }) => home ?? (url && tokenFile), 'needs home, or both url and tokenFile');

const kanboard = z.strictObject({
  url: field.url,
  tokenFile: field.path,
  project: z
    .string()
    .regex(/^[A-Za-z\d]{1,50}$/, "must be the project's identifier, of up to 50 letters and digits")
    .default('PAWL'),
  poll: field.timeLimit.prefault('2s'),
});

const notify = z
  .strictObject({
    url: field.url.optional(),
    urlFile: field.path.optional(),
    format: z.enum(['json', 'slack', 'ntfy']).default('json'),
    board: field.url.optional(),
  })
  .refine(({ url, urlFile }) => !url !== !urlFile, 'needs either url or urlFile');

const statuses = z.record(field.text, z.enum(['resolved', 'filed'])).default({});

const perRole = <T extends z.ZodType>(value: T) =>
  z.strictObject(
    Object.fromEntries(agentRoles.map((role) => [role, value.optional()])) as {
      [R in (typeof agentRoles)[number]]: z.ZodOptional<T>;
    },
  );

// The URL may hold a password, so a complaint never repeats it.
const store = z
  .string()
  .regex(/^(sqlite|kanboard|postgres(ql)?:\/\/.+)$/, 'must be sqlite, kanboard or a postgres:// URL');

export const settings = z.strictObject({
  repo,
  branch: branch.default('main'),
  home: field.path.optional(),
  listen: listen.prefault('127.0.0.1:0'),
  hosts: z.array(hostName).default([]),
  store: store.default('sqlite'),
  seatTimeout: field.timeLimit.prefault('1m'),
  retention: field.duration.optional(),
  launcher: z.enum(['auto', 'systemd', 'process']).default('auto'),
  slots: field.positive.default(2),
  agents,
  roles: perRole(z.strictObject(wish)).default({}),
  escalation: z.array(z.strictObject(wish)).default([]),
  briefs: perRole(field.path).default({}),
  budget: z.strictObject({ attempts: field.count.optional(), tokens: field.count.optional() }).default({}),
  workspace: workspace.prefault({}),
  checks: field.commands,
  checksTimeout: field.timeLimit.prefault('30m'),
  sandbox: field.flag.default(true),
  repairs: field.count.default(0),
  land: z.enum(['push', 'pull-request']).default('push'),
  release: z.enum(['deploy', 'merge']).default('deploy'),
  deploy: deploy.optional(),
  trust,
  monitors,
  ...incidentSettings,
  ...runSettings,
  taxonomy: taxonomy
    .readonly()
    .optional()
    .transform((types) => types ?? builtInTaxonomy),
  kanboard: kanboard.optional(),
  github: github.optional(),
  import: z.strictObject({ statuses }).prefault({}),
  notify: notify.optional(),
  harnesses: z.record(field.name, harness).transform(field.withIds).default([]),
});

export type Settings = z.output<typeof settings>;
