// The work table, with an adapter for each thing that it orders.
import { resolveSelection, type Config } from '../../../adapters/config/index.ts';
import { host, type Delivery, type Handler } from '../../../core/engine/index.ts';
import { BRIEF_GAP, listWork, viewWork, work } from '../../../core/work/index.ts';
import type { WorkInput, WorkReport, WorkSnapshot } from '../../../core/work/index.ts';
import { readAdditions } from '../filing.ts';
import { landingOrders } from '../github/orders.ts';
import type { Edges } from '../hub.ts';
import { listening } from '../monitors/tables.ts';
import { artifactHandlers } from './artifacts.ts';
import { attemptHandlers, patiently } from './attempts.ts';
import type { Served } from './served.ts';

const MAX_DETAIL = 16_000;

const detailOf = ({ message }: Error): string => message.slice(0, MAX_DETAIL);

const carry =
  <Data, Reply>(act: (data: Data, signal: AbortSignal) => Promise<Reply>) =>
  (data: Data, { signal }: Delivery): Promise<Reply> =>
    act(data, signal);

const unpublished: NonNullable<Handler<{ ticket: number }, WorkInput>['giveUp']> = ({ ticket }, error) => ({
  type: 'publish-failed',
  ticket,
  detail: detailOf(error),
});

export function serveWork(edges: Edges): Served<WorkSnapshot> {
  const { releases, settings } = edges;
  const landing = landingOrders(edges);
  const hosted = host(
    work,
    {
      ...attemptHandlers<WorkReport>(edges),
      propose: { run: landing.propose, giveUp: unpublished },
      integrate: { run: landing.integrate, giveUp: unpublished },
      push: { run: landing.push, giveUp: unpublished },
      survey: {
        run: carry(releases.survey),
        giveUp: ({ ticket }, error) => ({ type: 'survey-failed', ticket, detail: detailOf(error) }),
      },
      verify: {
        run: carry(releases.verify),
        giveUp: ({ ticket }, error) => ({
          type: 'verified',
          ticket,
          answered: false,
          live: null,
          healthy: null,
          detail: detailOf(error),
        }),
      },
      listen: listening(edges),
      ...artifactHandlers(edges),
      discard: { run: carry(releases.discard), ...patiently },
    },
    listWork,
  );
  return { hosted, view: viewWork, vet: (input, { snapshot }) => vet(settings.fresh, input as WorkInput, snapshot) };
}

async function vet(config: () => Config, input: WorkInput, { context }: WorkSnapshot): Promise<WorkInput> {
  if (input.type === 'dispatch' && !input.withoutBrief && context.gaps.some(({ name }) => name === BRIEF_GAP)) {
    await readAdditions(config(), context.filing.kind);
  }
  // A build that chooses nothing is left to the policy in force.
  if (input.type !== 'build' || !(input.cli ?? input.model ?? input.effort ?? input.account)) return input;
  const { cli, model, effort, account } = resolveSelection(config(), input);
  return { type: 'build', cli, model: model ?? undefined, effort: effort ?? undefined, account: account ?? undefined };
}
