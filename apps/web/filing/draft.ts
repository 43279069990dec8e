// What has been typed into the filing drawer, and how it stands against the options that are on offer now.
import type { Options } from '../../../adapters/config/index.ts';
import { suggestType } from '../../../adapters/config/taxonomy.ts';

export interface Draft {
  readonly kind: 'incident' | 'intent' | 'idea' | 'research';
  readonly title: string;
  readonly description: string;
  readonly priority: string;
  /** Null until the person chooses. The suggestion from the text stands in till then. */
  readonly type: string | null;
  /** Null until the person chooses. The server's defaults stand in till then. */
  readonly picks: Picks | null;
}

export interface Picks {
  readonly cli: string;
  readonly model: string;
  readonly effort: string;
  readonly account: string;
}

export const blankDraft: Draft = {
  kind: 'incident',
  title: '',
  description: '',
  priority: 'P2',
  type: null,
  picks: null,
};

/** What depends on a choice is cleared when that choice changes. */
export function pick(picks: Picks, name: keyof Picks, value: string): Picks {
  if (name === 'cli') return { cli: value, model: '', effort: '', account: '' };
  return { ...picks, ...(name === 'model' && { effort: '' }), [name]: value };
}

export interface AgentOffer {
  /** What can be chosen for each. An empty list means that none is needed, or that an earlier choice is missing. */
  readonly lists: Record<keyof Picks, readonly string[]>;
  /** A choice that is no longer on offer is blank here. */
  readonly picks: Picks;
  readonly permissions: readonly string[];
}

export interface Offer extends AgentOffer {
  readonly type: string;
}

/** With no wish, the server's defaults stand in. */
export function agentOffer(wish: Record<keyof Picks, string | null> | null, options: Options | undefined): AgentOffer {
  const { clis = [], defaults } = options ?? {};
  const wished = wish ?? defaults;
  const cli = clis.find(({ id }) => id === wished?.cli);
  const lists = {
    cli: clis.map(({ id }) => id),
    model: cli?.models.map(({ id }) => id) ?? [],
    effort: cli?.models.find(({ id }) => id === wished?.model)?.efforts ?? [],
    account: cli?.accounts ?? [],
  };
  const kept = (name: keyof Picks): string => lists[name].find((id) => id === wished?.[name]) ?? '';
  return {
    lists,
    picks: { cli: kept('cli'), model: kept('model'), effort: kept('effort'), account: kept('account') },
    permissions: cli?.permissions ?? [],
  };
}

export function offerFor(draft: Draft, options: Options | undefined): Offer {
  const types = options?.types ?? [];
  const type =
    draft.type === null
      ? suggestType(types, `${draft.title} ${draft.description}`)
      : types.find(({ id }) => id === draft.type);
  return { ...agentOffer(draft.picks, options), type: type?.id ?? '' };
}

export const isChosen = ({ lists, picks }: AgentOffer): boolean =>
  (Object.keys(lists) as (keyof Picks)[]).every((name) => picks[name] !== '' || lists[name].length === 0);

/** What to send: a choice that is not needed is left out. */
export const chosenOf = ({ picks }: AgentOffer): Partial<Picks> =>
  Object.fromEntries(Object.entries(picks).filter(([, value]) => value !== ''));

export function isComplete(offer: Offer, unsafe: boolean): boolean {
  // The owner's own command has no modes to choose from.
  const allowed = offer.permissions.length === 0 || offer.permissions.includes(unsafe ? 'unsafe' : 'safe');
  return isChosen(offer) && offer.type !== '' && allowed;
}
