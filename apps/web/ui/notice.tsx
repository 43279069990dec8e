import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Problem } from '../api/client.ts';
import { Empty } from './facts.tsx';

export function Notice({ tone, children }: { tone: 'waiting' | 'bad'; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Failed({ problem, retry }: { problem: Error; retry: () => unknown }): ReactNode {
  return (
    <Notice tone="bad">
      <span>{problem.message}</span>
      <button type="button" className="button" onClick={() => void retry()}>
        Retry
      </button>
    </Notice>
  );
}

interface LoadedProps<T> {
  readonly query: Pick<UseQueryResult<T, Problem>, 'data' | 'error'> & { refetch(): unknown };
  readonly children: (data: T) => ReactNode;
}

/** A failed read never passes for an empty one, and never takes away what was read before. */
export function Loaded<T>({ query: { data, error, refetch }, children }: LoadedProps<T>): ReactNode {
  // A collector that does not answer at all has a banner of its own.
  const failed = error && (data === undefined || error.status !== 0);
  return (
    <>
      {failed && <Failed problem={error} retry={refetch} />}
      {data === undefined ? !error && <Empty>Loading…</Empty> : children(data)}
    </>
  );
}
