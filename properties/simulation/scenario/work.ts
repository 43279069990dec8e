// The work table and the desk, wired to stand-ins for runners, git and production.
import { desk } from '../../../core/desk/index.ts';
import { host } from '../../../core/engine/index.ts';
import type { Complaint } from '../../../core/machine/check/index.ts';
import { work, type Work, type WorkReport } from '../../../core/work/index.ts';
import type { ReleaseFact } from '../../../core/work/release.ts';
import type { Part } from '../index.ts';
import type { Surroundings } from './agents.ts';
import type { Forge } from './forge.ts';
import type { Monitors } from './monitors.ts';
import type { Runners } from './runners.ts';

const untilDone = { retries: Infinity };
const publishing = {
  retries: 1,
  timeoutMs: 20_000,
  giveUp: ({ ticket }: { ticket: number }, { message }: Error): ReleaseFact => ({
    type: 'publish-failed',
    ticket,
    detail: message,
  }),
};

export function workAndDesk(around: Surroundings, runners: Runners, monitors: Monitors, forge: Forge): Part {
  const { sim, repository, production } = around;
  const hosted = host(work, {
    launch: { run: (order) => runners.launch(order) as WorkReport | null, retries: 1 },
    inspect: { run: (which) => runners.inspect(which) as WorkReport | null, retries: 1 },
    stop: { run: (which) => runners.stop(which), ...untilDone },
    tidy: { run: (which) => runners.tidy(which), ...untilDone },
    discard: { run: (which) => runners.tidy(which), ...untilDone },
    integrate: { run: (order) => repository.integrate(order), ...publishing },
    push: {
      run: (order) => (order.pull ? forge.merge({ ...order.pull, ticket: order.ticket }) : repository.push(order)),
      ...publishing,
    },
    survey: { run: (order) => production.survey(order), ...untilDone },
    verify: { run: (order) => production.verify(order), ...untilDone },
    propose: { run: (order) => forge.propose(order), ...publishing },
    listen: monitors.listen,
    sign: { run: ({ ticket, claims }) => ({ type: 'signed', ticket, artifact: JSON.stringify(claims) }), ...untilDone },
    authenticate: {
      run: ({ ticket, artifact }) =>
        sim.fault('forged artifact', 0.1)
          ? { type: 'artifact-refused', ticket, detail: 'It is forged.' }
          : { type: 'artifact-verified', ticket, claims: JSON.parse(artifact) },
      ...untilDone,
    },
  });

  return {
    machines: [hosted, host(desk, {})],
    unfinished: () => [
      ...sim.streams(work).map(({ snapshot }) => falseClaim(snapshot.context, around)),
      ...sim.streams(desk).flatMap(({ snapshot: { context } }) => {
        const { seated, line, lane, laneLine } = context;
        return [...seated, ...line, lane, ...laneLine].map(
          (place) => place && `${place.item} has a place at the desk.`,
        );
      }),
    ],
  };
}

/** What an item says of its ending, against what happened to the branch and to production. */
function falseClaim({ id, resolution, landed }: Work, { repository, production }: Surroundings): Complaint {
  if (landed && !repository.contains(repository.tip, landed.commit)) return `${id} claims a landing that never was.`;
  if (resolution?.kind !== 'deployed') return null;
  const commit = resolution.commit!;
  const shipped = production.everLive.has(commit) && repository.contains(commit, landed!.commit);
  return !shipped && `${id} claims a deploy that never was.`;
}
