import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Facets } from '../../collector/board/groups.ts';
import { words } from '../format.ts';
import { pageLink, replaceRoute, useRoute } from '../route.ts';

const facetLabels: Record<keyof Facets, string> = { kind: 'Kind', priority: 'Priority', type: 'Type' };
export const facetNames = Object.keys(facetLabels) as (keyof Facets)[];

export type Filter = Partial<Record<'q' | keyof Facets, string>>;

/** The filter lives in the address, so that it can be shared and survives the back button. */
export function useFilter(): Filter {
  const { query } = useRoute();
  const given = ['q', ...facetNames].map((name) => [name, query.get(name)?.trim()]);
  return Object.fromEntries(given.filter(([, value]) => value));
}

export const isNarrowed = (filter: Filter): boolean => Object.keys(filter).length > 0;

export function Filters({ facets }: { facets: Facets | undefined }): ReactNode {
  const { page, query } = useRoute();
  const editing = (name: string): object => ({
    value: query.get(name) ?? '',
    onChange({ target }: { target: { value: string } }): void {
      const next = new URLSearchParams(query);
      if (target.value) next.set(name, target.value);
      else next.delete(name);
      replaceRoute(pageLink(page, next));
    },
  });

  return (
    <div className="filters" role="search">
      <label className="search">
        <Search />
        <input type="search" aria-label="Search" placeholder="Search" maxLength={200} {...editing('q')} />
      </label>
      {facetNames.map((name) => (
        <select key={name} aria-label={`Filter by ${name}`} data-set={query.has(name)} {...editing(name)}>
          <option value="">{query.has(name) ? 'Any' : facetLabels[name]}</option>
          {[...new Set([...(facets?.[name] ?? []), ...query.getAll(name)])].map((value) => (
            <option key={value} value={value}>
              {words(value)}
            </option>
          ))}
        </select>
      ))}
    </div>
  );
}
