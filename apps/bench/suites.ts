import type { Result } from './measure.ts';

type Suites = Readonly<Record<string, () => Promise<Result[]>>>;

/** What runs when none is named. */
export const headline: Suites = {
  step: async () => (await import('./kernel.ts')).stepResults(),
  actions: async () => (await import('./kernel.ts')).actionsResults(),
  explore: async () => (await import('./explore.ts')).exploreResults(),
  durable: async () => (await import('./durable/index.ts')).durableResults(),
  launch: async () => (await import('./launch.ts')).launchResults(),
  cli: async () => (await import('./service.ts')).cliResults(),
  scale: async () => (await import('./service.ts')).scaleResults(),
};

export const suites: Suites = {
  ...headline,
  idle: async () => (await import('./service.ts')).idleResults(),
  family: async () => (await import('./family.ts')).familyResults(),
  board: async () => (await import('./board.ts')).boardResults(),
  import: async () => (await import('./import.ts')).importResults(),
  storm: async () => (await import('./storm.ts')).stormResults(),
  survey: async () => (await import('./survey/index.ts')).surveyResults(),
  million: async () => (await import('./explore.ts')).millionResults(),
};
