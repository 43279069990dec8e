// What an incident that came from monitors remembers beyond any other item.
import type { Sighting } from '../../signal/protocol.ts';
import { scopeOf, type Scope, type TrustClass } from '../../trust/rungs.ts';

export interface Decision {
  /** `owner`, `supervisor` or `default`. */
  readonly by: string;
  readonly scope: Scope;
  readonly reason: string;
  readonly at: number;
}

export interface Watch {
  /** When the fix went live. */
  readonly since: number;
  /** How much quiet is needed. */
  readonly windowMs: number;
  /** When to ask the monitors how much there has been; null while that is being asked. */
  readonly listenAt: number | null;
}

export interface Monitored {
  readonly signals: readonly Sighting[];
  /** The highest that any of its signals has raised. Nobody can set it or lower it. */
  readonly severity: number;
  /** Somebody has asked or decided about it, in the scope that it now has. */
  readonly triaged: boolean;
  readonly questions: number;
  /** The open question about its fix. */
  readonly question: string | null;
  /** The last question about a remediation. It lapses with the incident's scope, and when the incident ends. */
  readonly remedyQuestion: string | null;
  /** The owner's no. Like any answer, it holds for this incident in this scope. */
  readonly fixDeclined: boolean;
  readonly remedyDeclined: boolean;
  /** The live decision. It allows one fix, and lapses when that lands or the incident outgrows its scope. */
  readonly decision: Decision | null;
  /** Its place in the ladder's line, and why it waits there. */
  readonly admission: { readonly ticket: number; readonly why: 'held' | 'allowance' | null } | null;
  readonly watch: Watch | null;
}

export const newlyMonitored: Monitored = {
  signals: [],
  severity: 1,
  triaged: false,
  questions: 0,
  question: null,
  remedyQuestion: null,
  fixDeclined: false,
  remedyDeclined: false,
  decision: null,
  admission: null,
  watch: null,
};

export const fixClassOf = ({ severity }: Monitored): TrustClass => `incident-fix:${scopeOf(severity)}`;
