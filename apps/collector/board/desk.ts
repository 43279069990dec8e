import { moment, type Action } from '../../../core/item/index.ts';
import type { Hub } from '../hub.ts';
import { showDesk } from '../panels.ts';
import { disagreements, forgeProblem } from '../seats/word.ts';
import type { Card } from './groups.ts';

export interface DeskSummary {
  /** How many items need a person. */
  readonly attention: number;
  /** Whatever holds up many items at once. */
  readonly notices: readonly string[];
  readonly limited: readonly { readonly account: string; readonly until: number }[];
  readonly actions: readonly Action[];
}

export async function deskSummary(hub: Hub, cards: Iterable<Card>, actor: string): Promise<DeskSummary> {
  const { hold, limitedAccounts: limited, budget, actions } = await showDesk(hub, actor);
  const spent = Object.values(budget).some(({ used, limit }) => limit !== null && used >= limit);
  const { github } = hub.settings.current();
  const broken = hub.settings.problem();
  const polling = forgeProblem(hub);
  const mirror = await hub.cards?.board.status();
  const notices = [
    ...limited.map(({ account, until }) => `The account ${account} is rate limited until ${moment(until)}.`),
    ...(hold ? ['Releases are held after a rollback.'] : []),
    ...(spent ? ['The daily budget is spent.'] : []),
    ...(github && polling ? [`Polling GitHub fails. ${polling.detail}`] : []),
    ...(mirror?.problem ? [`Kanboard is behind by ${mirror.lag}: ${mirror.problem}`] : []),
    ...(broken ? [`The config cannot be read: ${broken.message}`] : []),
    ...disagreements(hub),
  ];
  return { attention: [...cards].filter(({ need }) => need === 'attention').length, notices, limited, actions };
}
