import { resolve } from 'node:path';
import type { Selection } from '../../core/attempt/roles.ts';
import { defaultPolicy, type Policy } from '../../core/policy.ts';
import { choose, type Wish } from './choose.ts';
import { SelectionError } from './errors.ts';
import { isOnGitHub, repoOf } from './github.ts';
import { defaultHome, readText } from './locate.ts';
import { parseYaml } from './parse.ts';
import type { Problem } from './problems.ts';
import { settings, type Settings } from './schema.ts';

/** The owner's file with nothing left to work out: absolute paths, milliseconds, defaults and whole selections. */
export interface Config extends Readonly<Omit<Settings, 'home' | 'roles' | 'escalation' | 'resolvers'>> {
  readonly file: string;
  readonly home: string;
  readonly roles: Policy['roles'];
  readonly escalation: readonly Selection[];
  readonly resolvers: Policy['resolvers'];
  /** What the other seats can run, as `offerOf` names it. A collector adds this to what the file says. */
  readonly elsewhere?: readonly string[];
}

/** Throws a `ConfigError`. */
export const loadConfig = (file: string): Config => parseConfig(readText(resolve(file)), resolve(file));

/** A getter that reads the file on every call, and parses it only when its text has changed. */
export function freshConfig(path: string): () => Config {
  const file = resolve(path);
  let last: { text: string; config: Config } | undefined;
  return () => {
    const text = readText(file);
    if (last?.text !== text) last = { text, config: parseConfig(text, file) };
    return last.config;
  };
}

/** `file` is absolute, and need not exist yet. */
export function parseConfig(text: string, file: string): Config {
  const { data, refuse } = parseYaml(settings, text, file);
  const { agents, roles, escalation, home } = data;
  const clashing = clashes(data);
  if (clashing.length > 0) refuse(clashing);
  const complete = (path: Problem['path'], wish: Wish, defaults?: Selection): Selection => {
    try {
      return choose(agents, wish, defaults);
    } catch (error) {
      if (!(error instanceof SelectionError)) throw error;
      return refuse([{ path: [...path, error.field], message: error.complaint }]);
    }
  };
  const builder = complete(['roles', 'builder'], roles.builder ?? {});
  const named = Object.entries(roles).map(([role, wish]) => [role, complete(['roles', role], wish ?? {}, builder)]);
  return {
    ...data,
    file,
    home: home ?? defaultHome(file),
    roles: { ...Object.fromEntries(named), builder },
    escalation: escalation.map((wish, rung) => complete(['escalation', rung], wish, builder)),
    resolvers: data.resolvers.map(({ calls, ...wish }, rung) => ({
      selection: complete(['resolvers', rung], wish, builder),
      calls,
    })),
  };
}

/** Keys that are each sound, but do not go together. */
function clashes({ repo, store, kanboard, land, github, release, deploy }: Settings): Problem[] {
  const merges = release === 'merge';
  const elsewhere = github && isOnGitHub(repo) && repoOf(repo).toLowerCase() !== github.repo.toLowerCase();
  const rules: [clash: unknown, path: Problem['path'], message: string][] = [
    [store === 'kanboard' && !kanboard, ['store'], 'needs a `kanboard` section'],
    [land === 'pull-request' && !github, ['land'], 'needs a `github` section'],
    [elsewhere, ['github', 'repo'], `must be ${repoOf(repo)}, the repository that \`repo\` names`],
    [merges && !deploy, ['release'], 'needs `deploy.revision`, to prove what is live'],
    [merges && deploy?.argv, ['deploy', 'argv'], 'is never run with `release: merge`, so leave one of them out'],
    [!merges && deploy && !deploy.argv, ['deploy', 'argv'], 'is required, unless `release` is merge'],
  ];
  return rules.flatMap(([clash, path, message]) => (clash ? [{ path, message }] : []));
}

export const policyOf = (config: Config): Policy => ({
  ...defaultPolicy,
  slots: config.slots,
  repairs: config.repairs,
  hasChecks: config.checks.length > 0,
  land: config.land,
  release: config.deploy ? config.release : 'none',
  trust: config.trust,
  configuredTrust: config.trust,
  fixes: {
    slots: config.incidentSlots,
    perDay: config.fixesPerDay,
    shortestHighDeadlineMs: config.shortestHighDeadline,
  },
  watch: { shortestMs: config.watch.shortest, longestMs: config.watch.longest },
  remedies: config.remediations.map(({ id }) => id),
  roles: config.roles,
  escalation: config.escalation,
  gates: config.gates.map(({ id }) => id),
  resolvers: config.resolvers,
  budget: { attempts: config.budget.attempts ?? null, tokens: config.budget.tokens ?? null },
});
