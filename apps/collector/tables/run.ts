import { host } from '../../../core/engine/index.ts';
import { listRun, run, viewRun, type RunReport, type RunSnapshot } from '../../../core/run/index.ts';
import type { Edges } from '../hub.ts';
import { attemptHandlers } from './attempts.ts';
import type { Served } from './served.ts';

export const serveRun = (edges: Edges): Served<RunSnapshot> => ({
  hosted: host(run, attemptHandlers<RunReport>(edges), listRun),
  view: viewRun,
});
