import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readEnv, type Config } from '../../../adapters/config/index.ts';
import { contains, obtain, type Clone } from '../../../adapters/git/index.ts';
import { checkHealth, readRevision, type Surroundings } from '../../../adapters/probe/index.ts';
import { runGroup } from '../../../adapters/process/index.ts';
import type { ReleaseFact, ReleaseOrders } from '../../../core/work/release.ts';
import { deployVariables } from '../../runner/environment.ts';
import { redactor } from '../../runner/redact.ts';

type Deploy = NonNullable<Config['deploy']>;
type Sighting = Omit<ReleaseFact<'verified'>, 'type' | 'ticket'>;
type Wanted = (live: string | null) => Promise<boolean>;

const PROBE_TIMEOUT_MS = 20_000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** Probes are the owner's own commands, so they run beside the config and never in an agent's tree. */
export function surroundings(
  config: Config,
  section: Parameters<typeof readEnv>[0],
  signal: AbortSignal,
): Surroundings {
  const { env, secrets } = readEnv(section);
  const place = { cwd: dirname(config.file), env: { ...deployVariables(), ...env }, onStart: () => {} };
  const hidden = redactor(secrets);
  return {
    run: (argv, listener) => runGroup({ argv, ...place, ...listener }),
    redact: (text) => hidden.text(text),
    timeoutMs: PROBE_TIMEOUT_MS,
    signal,
  };
}

export async function survey(
  config: Config,
  clone: Clone,
  { ticket, commit, lastVerified }: ReleaseOrders['survey'],
  signal: AbortSignal,
): Promise<ReleaseFact<'surveyed'>> {
  const { deploy } = config;
  const said = deploy ? (await readRevision(deploy.revision, surroundings(config, deploy, signal))).live : null;
  const live = said !== null && (await obtain(clone, said)) ? said : null;
  const included = live !== null && (await contains(clone, live, commit));
  const behind =
    lastVerified !== null && !((await obtain(clone, lastVerified)) && (await contains(clone, commit, lastVerified)));
  return { type: 'surveyed', ticket, live, included, behind };
}

/** Health is asked only of the right commit, and counts only if that commit is still live afterwards. */
async function look({ revision, health }: Deploy, wanted: Wanted, around: Surroundings): Promise<Sighting> {
  const before = await readRevision(revision, around);
  if (!health || !(await wanted(before.live))) return { ...before, healthy: null };
  const { healthy, detail } = await checkHealth(health, around);
  const after = healthy ? await readRevision(revision, around) : before;
  return (await wanted(after.live))
    ? { ...after, healthy, detail: `${after.detail} ${detail}` }
    : { ...after, healthy: null };
}

export async function verify(
  config: Config,
  clone: Clone,
  { ticket, commit, orLater = false }: ReleaseOrders['verify'],
  signal: AbortSignal,
): Promise<ReleaseFact<'verified'>> {
  const { deploy } = config;
  const fact = (seen: Sighting): ReleaseFact<'verified'> => ({ type: 'verified', ticket, ...seen });
  if (!deploy) return fact({ answered: false, live: null, healthy: null, detail: 'No deploy is configured now.' });

  const around = surroundings(config, deploy, signal);
  const wanted: Wanted = async (live) =>
    live === commit || (orLater && live !== null && (await obtain(clone, live)) && contains(clone, live, commit));
  const deadline = performance.now() + deploy.settle;
  let lastAnswer: Sighting | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const sighting = await look(deploy, wanted, around);
    const included = await wanted(sighting.live);
    const seen = orLater ? { ...sighting, included } : sighting;
    if (included && seen.healthy !== false) return fact(seen);
    if (seen.answered) lastAnswer = seen;
    const left = deadline - performance.now();
    if (left <= 0) {
      // A service that came up unwell and then fell silent is still known to be unwell.
      if (seen.answered || !lastAnswer) return fact(seen);
      return fact({ ...lastAnswer, detail: `${lastAnswer.detail}\nLater: ${seen.detail}` });
    }
    await sleep(Math.min(pause, left), undefined, { signal });
  }
}
