import {
  keepPreviousData,
  QueryClient,
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Item } from '../../../core/item/index.ts';
import { get, itemPath, type Problem } from './client.ts';

/** Queries under this key are read again after every change. */
export const LIVE = 'live';

/** An agent's last activity is no change to its item, so nothing announces it. */
const ACTIVITY_MS = 10_000;

// The browser's idea of being offline says nothing about a collector on this machine.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

export const liveKey = (path: string): string[] => [LIVE, path];

export function useLive<T>(path: string, options?: Partial<UseQueryOptions<T, Problem>>): UseQueryResult<T, Problem> {
  return useQuery({ queryKey: liveKey(path), queryFn: ({ signal }) => get<T>(path, signal), ...options });
}

export const whileAtWork = (items: readonly Item[]): number | false =>
  items.some(({ display }) => display.since !== null) && ACTIVITY_MS;

export const useItem = (id: string): UseQueryResult<Item, Problem> =>
  useLive<Item>(itemPath(id), { refetchInterval: ({ state }) => whileAtWork(state.data ? [state.data] : []) });

interface Page {
  readonly items: readonly Item[];
  readonly next: string | null;
}

export function useItemPages(query: Record<string, string>): UseInfiniteQueryResult<InfiniteData<Page>, Problem> {
  const path = `/items?${new URLSearchParams({ ...query, limit: '50' }).toString()}`;
  return useInfiniteQuery({
    queryKey: liveKey(path),
    queryFn: ({ pageParam, signal }) =>
      get<Page>(pageParam ? `${path}&after=${encodeURIComponent(pageParam)}` : path, signal),
    initialPageParam: '',
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
  });
}
