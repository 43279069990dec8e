import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Options } from '../../../adapters/config/index.ts';
import { get, type Problem } from '../api/client.ts';

/** Read afresh for each form that opens, since the config may have changed. */
export const useOptions = (enabled = true): UseQueryResult<Options, Problem> =>
  useQuery({ queryKey: ['options'], queryFn: ({ signal }) => get('/incidents/options', signal), gcTime: 0, enabled });
