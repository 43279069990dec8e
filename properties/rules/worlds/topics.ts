// A world takes the ordinary way of a change, and those kinds of trouble that it is about.
import type { Happening, Proposal } from '../../../core/machine/check/index.ts';

export type Topic =
  | 'faults' // an attempt ends without a result
  | 'results' // a writer, planner or operator has something else to say
  | 'rejections' // the checks fail, or the reviewer rejects
  | 'verdicts' // a review that is no verdict
  | 'stale' // reports and answers for something else, or out of turn
  | 'late' // reports from attempts that were given up; heartbeats
  | 'accounts' // rate limits
  | 'tokens' // every report says what it used
  | 'git' // conflicts and refused pushes
  | 'forge' // a pull request is held up, objected to, closed or pushed to
  | 'merges' // a person merges it
  | 'production' // failed, silent and unhealthy deploys
  | 'records' // ideas, research, imports, gaps
  | 'family' // an operator splits the intent
  | 'hands' // the owner submits edits of their own
  | 'loss' // the home that held the work is gone
  | 'pause'
  | 'cancel'
  | 'archive'
  | 'diagnose'
  | 'rework' // revise, replan, reroute, resolve
  | 'recovery'; // every other action

/** A happening, and the topic without which it does not happen. */
export interface Possibility<Outside = never> extends Happening<Outside> {
  readonly topic: Topic | 'always';
}

export const may = <Outside = never>(
  topic: Possibility['topic'],
  says: string,
  event: Proposal | undefined,
  outside?: Outside,
): Possibility<Outside> => ({ topic, says, event, outside });
