import * as z from 'zod';
import { attemptEvents, hash, reportEvents, type Report } from '../attempt/index.ts';
import { answers } from '../desk/protocol.ts';
import type { EventOf, InputOf, Letter } from '../machine/index.ts';
import type { Policy } from '../policy.ts';
import { standing } from './family/children.ts';
import { filing, gap } from './filing.ts';
import { gateEvents } from './gate/repair.ts';
import { monitoredEvents } from './monitored/events.ts';
import { pullEvents } from './pull/protocol.ts';
import { releaseFacts } from './release.ts';

const owner = ['owner'];
/** `board` is a person who dragged a card. They may keep work moving, but they release and decide nothing. */
const people = ['owner', 'board'];
/** A parent's cancel, pause and resume reach its children. */
const peopleAndParent = [...people, 'work'];
const system = ['system'];

const id = z.string();
const words = (title: string): z.ZodString => z.string().trim().min(1).max(32_000).meta({ title, format: 'textarea' });
const line = (title: string): z.ZodString => z.string().trim().min(1).max(1_000).meta({ title });
const wording = z.object({ title: line('Title').optional(), description: words('Description').optional() });
const criteria = z.array(z.string().trim().min(1).max(32_000)).max(100).meta({ title: 'Acceptance criteria' });

const plumbing = {
  file: {
    by: ['owner', 'assistant', 'system', 'work'],
    schema: z.object({ id, filing, gaps: z.array(gap), idea: z.boolean() }),
  },
  import: { by: system, schema: z.object({ id, filing, gaps: z.array(gap), resolved: z.boolean() }) },
  /** The owner's own edits, which the edge has made into one anchored commit. */
  submit: { by: owner, schema: z.object({ base: hash, commit: hash }) },
  /** What a successful run made. */
  'handed-over': { by: ['run'], schema: z.object({ id, filing, gaps: z.array(gap), base: hash, commit: hash }) },
  /** The commits that it names are gone, with the home that held them. */
  'work-lost': { by: system },
  'leave-due': { by: ['clock'] },
  amend: { by: system, schema: z.object({ filing, gaps: z.array(gap) }) },
};

const actions = {
  dispatch: {
    by: people,
    label: 'Dispatch',
    schema: z.object({ withoutBrief: z.boolean().meta({ title: 'Leave out my additions to the brief' }).optional() }),
  },
  start: { by: people, label: 'Start' },
  release: { by: owner, label: 'Release' },
  'lift-hold': { by: owner, label: 'Lift the hold on releases' },
  answer: { by: owner, label: 'Answer', schema: z.object({ text: words('Your answer') }) },
  retry: { by: people, label: 'Try again' },
  repair: { by: people, label: 'Repair' },
  revise: { by: owner, label: 'Ask for changes', schema: z.object({ text: words('What should change') }) },
  'review-again': { by: people, label: 'Review again' },
  'retry-publish': { by: owner, label: 'Publish again' },
  'retry-deploy': { by: owner, label: 'Deploy again' },
  'force-deploy': { by: owner, label: 'Deploy over the last verified commit' },
  rollback: { by: owner, label: 'Roll back' },
  diagnose: { by: people, label: 'Diagnose' },
  refine: { by: people, label: 'Refine with the planner' },
  edit: { by: owner, label: 'Edit', schema: wording.extend({ acceptance: criteria.optional() }) },
  build: {
    by: owner,
    label: 'Build without the operator',
    schema: z.object({
      cli: line('CLI').optional(),
      model: line('Model').optional(),
      effort: line('Reasoning effort').optional(),
      account: line('Account').optional(),
    }),
  },
  replan: { by: owner, label: 'Plan again' },
  reroute: { by: owner, label: 'Ask the operator' },
  replace: { by: owner, label: 'Replace the cancelled item', schema: wording },
  drop: { by: owner, label: 'Go on without it' },
  'create-intent': { by: owner, label: 'Create an intent from this', schema: wording },
  resolve: {
    by: owner,
    label: 'Resolve',
    schema: z.object({ artifact: line('Commit, link or note that resolves it') }),
  },
  pause: { by: peopleAndParent, label: 'Pause' },
  resume: { by: peopleAndParent, label: 'Resume' },
  cancel: { by: ['owner', 'work'], label: 'Cancel' },
  discard: { by: owner, label: 'Discard the work' },
  archive: { by: people, label: 'Archive' },
  reactivate: { by: people, label: 'Reactivate' },
};

const kin = ['work'];
const family = {
  spawn: { by: kin, schema: z.object({ id, filing, parent: id, level: z.number() }) },
  cue: { by: kin, schema: z.object({ cue: z.enum(['wait', 'go', 'lost']) }) },
  'child-changed': { by: kin, schema: z.object({ child: id, standing }) },
  'dependency-dropped': { by: kin, schema: z.object({ child: id }) },
  'dependency-replaced': { by: kin, schema: wording.extend({ child: id }) },
  /** A parent's note to itself, to decide how it stands once it has recorded a change. */
  reconsider: { by: kin },
};

type Facts = { [T in keyof typeof releaseFacts]: { by: string[]; schema: (typeof releaseFacts)[T] } };
const facts = Object.fromEntries(Object.entries(releaseFacts).map(([type, schema]) => [type, { by: system, schema }]));

export const reportTypes = [
  'built',
  'checked',
  'reviewed',
  'routed',
  'drafted',
  'inspected',
  'researched',
  'shipped',
  'installed',
  'failed',
] as const;

export const events = {
  ...plumbing,
  ...actions,
  ...answers,
  ...attemptEvents,
  ...(facts as Facts),
  ...family,
  ...monitoredEvents,
  ...pullEvents,
  ...gateEvents,
  ...reportEvents(reportTypes),
};

type Events = typeof events;
export type WorkEventType = keyof Events;
export type WorkInput<T extends WorkEventType = WorkEventType> = InputOf<Events, T>;
export type WorkEvent<T extends WorkEventType = WorkEventType> = EventOf<Events, Policy, T>;

export type WorkReport = Report<(typeof reportTypes)[number]>;

export const toWork = (id: string, event: WorkInput): Letter => ({ machine: 'work', id, event });
