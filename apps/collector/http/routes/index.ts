import { measureRoutes } from '../../measures/routes.ts';
import type { Routes } from '../route.ts';
import { healthRoute, machineRoutes, openApiRoute } from './about.ts';
import { attemptRoutes } from './attempts.ts';
import { eventRoutes } from './events.ts';
import { filingRoutes } from './filing.ts';
import { importRoutes } from './imports.ts';
import { hookRoutes } from './hooks.ts';
import { itemRoutes } from './items.ts';
import { signalRoutes } from './signals.ts';
import { stateRoutes } from './state.ts';
import { takeoverRoutes } from './takeover.ts';

/** These need no credential, or check one of their own. */
export const openRoutes: readonly Routes[] = [healthRoute, hookRoutes];

/** These are for any actor but a runner. What each may change is for the tables to say. */
export const guardedRoutes: readonly Routes[] = [
  filingRoutes,
  importRoutes,
  itemRoutes,
  takeoverRoutes,
  attemptRoutes,
  signalRoutes,
  stateRoutes,
  eventRoutes,
  machineRoutes,
  measureRoutes,
  openApiRoute,
];
