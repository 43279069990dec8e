// Pawl's own world. A new table joins it as one more part.
import { rules } from '../../rules/index.ts';
import type { Scenario } from '../index.ts';
import { Forge } from './forge.ts';
import { Monitors } from './monitors.ts';
import { Owner } from './owner.ts';
import { Production } from './production.ts';
import { Repository } from './repository.ts';
import { Runners } from './runners.ts';
import { Runs } from './runs.ts';
import { workAndDesk } from './work.ts';

export const scenario: Scenario = {
  rules,
  parts(sim) {
    const owner = new Owner(sim);
    const repository = new Repository(sim);
    const around = { sim, repository, production: new Production(sim, repository) };
    const runners = new Runners(around, () => owner.mostSlots);
    const forge = new Forge(sim, repository);
    const monitors = new Monitors(sim);
    return [
      owner,
      repository,
      forge,
      runners,
      monitors,
      new Runs(sim, runners),
      workAndDesk(around, runners, monitors, forge),
    ];
  },
};
