// The API owns the paths, so the board's own addresses follow the `#`: /#/item/ID/attempts, /#/list?q=tax.
import { atom, useAtom } from './atom.ts';

export interface Route {
  readonly page: string;
  readonly rest: readonly string[];
  readonly query: URLSearchParams;
}

export function currentRoute(): Route {
  const [path = '', ...query] = location.hash.slice(2).split('?');
  const [page = '', ...rest] = path.split('/').map(decoded);
  return { page, rest, query: new URLSearchParams(query.join('?')) };
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

const route = atom(currentRoute());
addEventListener('hashchange', () => route.set(currentRoute()));

export const useRoute = (): Route => useAtom(route);

export const itemLink = (id: string, tab = ''): string => `#/item/${encodeURIComponent(id)}${tab && `/${tab}`}`;

export const pageLink = (page: string, query?: URLSearchParams): string =>
  `#/${page}${query?.size ? `?${query.toString()}` : ''}`;

/** Changes the address without adding to the browser's history. */
export function replaceRoute(link: string): void {
  history.replaceState(null, '', link);
  route.set(currentRoute());
}
