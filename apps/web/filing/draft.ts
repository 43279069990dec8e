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

export interface Offer {
  /** What can be chosen for each. An empty list means that none is needed, or that an earlier choice is missing. */
  readonly lists: Record<keyof Picks, readonly string[]>;
  /** A choice that is no longer on offer is blank here. */
  readonly picks: Picks;
  readonly type: string;
  readonly permissions: readonly string[];
}

export function offerFor(draft: Draft, options: Options | undefined): Offer {
  const { clis = [], types = [], defaults } = options ?? {};
  const wished = draft.picks ?? defaults;
  const cli = clis.find(({ id }) => id === wished?.cli);
  const lists = {
    cli: clis.map(({ id }) => id),
    model: cli?.models.map(({ id }) => id) ?? [],
    effort: cli?.models.find(({ id }) => id === wished?.model)?.efforts ?? [],
    account: cli?.accounts ?? [],
  };
  const kept = (name: keyof Picks): string => lists[name].find((id) => id === wished?.[name]) ?? '';
  const type =
    draft.type === null
      ? suggestType(types, `${draft.title} ${draft.description}`)
      : types.find(({ id }) => id === draft.type);
  return {
    lists,
    picks: { cli: kept('cli'), model: kept('model'), effort: kept('effort'), account: kept('account') },
    type: type?.id ?? '',
    permissions: cli?.permissions ?? [],
  };
}

export function isComplete({ lists, picks, type, permissions }: Offer, unsafe: boolean): boolean {
  const chosen = (Object.keys(lists) as (keyof Picks)[]).every(
    (name) => picks[name] !== '' || lists[name].length === 0,
  );
  // The owner's own command has no modes to choose from.
  const allowed = permissions.length === 0 || permissions.includes(unsafe ? 'unsafe' : 'safe');
  return chosen && type !== '' && allowed;
}
