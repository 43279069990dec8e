// Written-out expectations: what the design says must happen, set down apart from the tables.
import { buildingStories } from './building.ts';
import { intentStories } from './intents.ts';
import { monitoredStories } from './monitored.ts';
import { pullStories } from './pull.ts';
import { releasingStories } from './releasing.ts';
import { runStories } from './runs.ts';
import { steeringStories } from './steering.ts';

export const stories = [
  ...buildingStories,
  ...releasingStories,
  ...pullStories,
  ...steeringStories,
  ...intentStories,
  ...monitoredStories,
  ...runStories,
];
