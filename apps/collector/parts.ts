// Everything that plugs into a collector, other than its stores and routes. Each is a module and a line here.
import type { Observer } from '../../core/engine/index.ts';
import { tellEndings } from './github/endings.ts';
import { pollGitHub } from './github/poll.ts';
import type { Edges, Hub } from './hub.ts';
import { reportLostWork } from './lost-work.ts';
import { serveLadder, serveLiveness, serveQuestions, serveSignals } from './monitors/tables.ts';
import { notifier } from './notify.ts';
import { keepRetention } from './retention.ts';
import { mindLosses } from './seats/losses.ts';
import { exchangeWord } from './seats/word.ts';
import { serveDesk, tickOnChange } from './tables/desk.ts';
import { serveRun } from './tables/run.ts';
import type { Served } from './tables/served.ts';
import { serveWork } from './tables/work.ts';
import { adoptAttempts } from './tables/attempts.ts';

export const tables: readonly ((edges: Edges) => Served)[] = [
  serveWork,
  serveDesk,
  serveSignals,
  serveLiveness,
  serveQuestions,
  serveLadder,
  serveRun,
];

/** Each follows every commit, unless the config gives it nothing to do. */
export const observers: readonly ((
  edges: Edges,
  tables: Hub['tables'],
) => Observer | null | Promise<Observer | null>)[] = [notifier, tellEndings];

/** Each starts once the engine runs, and before anyone is answered. One that goes on working defers its own end. */
export const duties: readonly ((hub: Hub) => void | Promise<void>)[] = [
  reportLostWork,
  adoptAttempts,
  mindLosses,
  exchangeWord,
  keepRetention,
  tickOnChange,
  pollGitHub,
];
