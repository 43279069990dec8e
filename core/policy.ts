import type { AgentRole, Selection } from './attempt/index.ts';
import { DAY_MS } from './time.ts';
import { SHORTEST_HIGH_DEADLINE_MS, startingRungs, type Rungs } from './trust/rungs.ts';

/** The owner's settings that the tables read. They arrive in every event, so a table never reads a file. */
export interface Policy {
  /** Items with an agent at work at once. */
  readonly slots: number;
  /** Automatic repairs after failed checks or a rejection. */
  readonly repairs: number;
  readonly hasChecks: boolean;
  readonly land: 'push' | 'pull-request';
  /** What follows landing: Pawl's own deploy, one that the merge sets off, or nothing. */
  readonly release: 'deploy' | 'merge' | 'none';
  /** The rungs in force, and as the config alone would have them. */
  readonly trust: Rungs;
  readonly configuredTrust: Rungs;
  /** For fixes of monitors' incidents: slots beyond `slots`, new ones a day, and how soon a default may apply. */
  readonly fixes: { readonly slots: number; readonly perDay: number; readonly shortestHighDeadlineMs: number };
  /** How long such a fix is watched. */
  readonly watch: { readonly shortestMs: number; readonly longestMs: number };
  /** The names of the owner's remediation commands. */
  readonly remedies: readonly string[];
  /** A role that is left out uses the builder's selection. */
  readonly roles: { readonly builder: Selection } & { readonly [R in AgentRole]?: Selection };
  /** The profiles, in order, that a builder moves up when it runs out of turns, tokens or time. */
  readonly escalation: readonly Selection[];
  /** The names of the configured gates. */
  readonly gates: readonly string[];
  /** The rungs that try to mend a failing phase, in order, each with so many calls in an epoch. */
  readonly resolvers: readonly { readonly selection: Selection; readonly calls: number }[];
  /** What agents may use in one UTC day; null is no limit. */
  readonly budget: { readonly attempts: number | null; readonly tokens: number | null };
}

/** The policy of a project whose config sets nothing but one agent. */
export const defaultPolicy: Policy = {
  slots: 2,
  repairs: 0,
  hasChecks: false,
  land: 'push',
  release: 'none',
  trust: startingRungs,
  configuredTrust: startingRungs,
  fixes: { slots: 1, perDay: 3, shortestHighDeadlineMs: SHORTEST_HIGH_DEADLINE_MS },
  watch: { shortestMs: DAY_MS, longestMs: 7 * DAY_MS },
  remedies: [],
  roles: { builder: { cli: 'agent', model: null, effort: null, account: null, unsafe: false } },
  escalation: [],
  gates: [],
  resolvers: [],
  budget: { attempts: null, tokens: null },
};
