export type { Sender, Sent } from './commit.ts';
export { openEngine, type Engine, type EngineOptions } from './engine.ts';
export * from './host.ts';
export * from './store.ts';
