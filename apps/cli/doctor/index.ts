import { agents, briefs } from './agents.ts';
import { base } from './base.ts';
import type { Edge } from './check.ts';
import { collector, harnesses } from './collectors.ts';
import { deploy } from './deploy.ts';
import { github } from './github.ts';
import { kanboard } from './kanboard.ts';
import { home, launcher, sandbox } from './machine.ts';
import { monitors } from './monitors.ts';
import { notifications } from './notify.ts';
import { repository } from './repository.ts';

/** In the order in which they run. The slow one is last. */
export const edges: readonly Edge[] = [
  home,
  repository,
  github,
  agents,
  briefs,
  launcher,
  sandbox,
  deploy,
  monitors,
  notifications,
  collector,
  harnesses,
  kanboard,
  base,
];
