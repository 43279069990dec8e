export type { Chance } from './chance.ts';
export { simulate, type Part, type Run, type Scenario, type Simulation } from './simulation.ts';
