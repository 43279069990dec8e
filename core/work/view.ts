import { liveAttempt, type Change } from '../attempt/index.ts';
import { actionsOf, attemptView, type Item, type Listing, type Viewer } from '../item/index.ts';
import { isTerminal } from '../machine/index.ts';
import type { IncidentLine } from '../signal/findings.ts';
import { scopeOf } from '../trust/rungs.ts';
import { isClaim, keptWork, type Work } from './context.ts';
import { displayOf } from './display.ts';
import { costOf } from './family/letters.ts';
import { progressOf } from './family/progress.ts';
import type { Monitored } from './monitored/context.ts';
import { preferredActions, wantsAttention, type WorkSnapshot } from './needs.ts';
import { annotate } from './offers.ts';
import { work as table } from './table.ts';

export function viewWork(snapshot: WorkSnapshot, revision: number, viewer: Viewer): Item {
  const { state, context: work } = snapshot;
  const { filing, approval, landed, live, pull, monitored } = work;
  return {
    id: work.id,
    kind: filing.kind,
    title: filing.title,
    description: filing.description,
    state,
    reason: state === 'needs-attention' ? work.failure!.reason : null,
    revision,
    type: filing.type,
    priority: filing.priority,
    source: filing.source,
    selection: work.profile ?? filing.selection,
    filedAt: work.filedAt,
    occurredAt: filing.occurredAt,
    resolution: work.resolution,
    gaps: [...work.gaps],
    paused: work.paused,
    archived: work.archived,
    display: displayOf(snapshot, viewer.desk),
    actions: actionsOf(table, snapshot, viewer, preferredActions(snapshot)).map((action) =>
      annotate(action, work, viewer),
    ),
    attempts: work.attempts.map((attempt) => attemptView(attempt, viewer.detail)),
    reviewedCommit: approval?.commit ?? null,
    deployedCommit: live?.commit ?? null,
    evidence: { reviewed: approval && { commit: approval.commit, at: approval.at }, landed, live },
    cost: costOf(work),
    parent: work.parent,
    children: work.children.map(({ id }) => id),
    family: work.children.length > 0 ? progressOf(work) : null,
    links: [...work.links],
    ...(pull && {
      pull: { number: pull.number, url: pull.url, ci: pull.ci, status: pull.merged ? 'merged' : pull.status },
    }),
    ...(monitored && { incident: incidentOf(snapshot, monitored) }),
    ...(viewer.detail && { detail: detailOf(snapshot, viewer) }),
  };
}

function incidentOf({ state }: WorkSnapshot, monitored: Monitored): NonNullable<Item['incident']> {
  const { severity, signals, question, remedyQuestion, decision, triaged } = monitored;
  const undispatched = state === 'filed' || state === 'asking';
  const stage = !isOpen(state) ? 'ended' : !undispatched ? 'fixing' : triaged ? 'triaged' : 'new';
  return {
    stage,
    severity,
    scope: scopeOf(severity),
    signals: signals.map(({ id }) => id),
    question,
    remedyQuestion,
    decision,
  };
}

/** Null unless it came from monitors. */
export function incidentLine(snapshot: WorkSnapshot): IncidentLine | null {
  const { id, filedAt, monitored } = snapshot.context;
  if (monitored === null) return null;
  const { stage, severity, scope, question } = incidentOf(snapshot, monitored);
  const urgentlyUndecided = scope === 'sev:high' && (stage === 'new' || question !== null);
  return { id, filedAt, severity, stage, urgentlyUndecided, monitors: monitored.signals.map(({ monitor }) => monitor) };
}

const isOpen = (state: WorkSnapshot['state']): boolean => !isTerminal(table.table.states[state]!);

function detailOf({ state, context: work }: WorkSnapshot, { policy }: Viewer): Item['detail'] {
  return {
    acceptance: work.filing.acceptance,
    findings: state === 'needs-attention' ? [...work.failure!.findings] : [],
    untrusted: state === 'needs-attention' ? work.failure!.untrusted : null,
    conversation: [...work.conversation],
    change: work.change ?? work.failure?.salvage ?? (state === 'cancelled' ? keptWork(work) : null),
    allowances: {
      repairs: { used: work.repairs, of: policy.repairs },
      escalations: {
        used: work.escalations,
        of: policy.escalation.length,
        next: policy.escalation[work.escalations] ?? null,
      },
    },
  };
}

/** The work that the owner would take over, and whether it has stopped on a conflict with the branch. */
export function unlandedWork({ state, context: work }: WorkSnapshot): { change: Change | null; conflicting: boolean } {
  const failure = state === 'needs-attention' ? work.failure : null;
  const change = failure?.salvage ?? work.change;
  const unlanded = change !== null && !isClaim(change) && change.commit !== work.landed?.commit;
  return { change: unlanded ? change : null, conflicting: failure?.reason === 'conflict' };
}

export function listWork(snapshot: WorkSnapshot): Listing {
  const { id, filing, filedAt, archived, parent } = snapshot.context;
  const { repeatOf } = filing.source.details;
  return {
    kind: filing.kind,
    open: isOpen(snapshot.state),
    attention: wantsAttention(snapshot),
    archived,
    parent,
    createdAt: filedAt,
    text: [
      id,
      filing.title,
      filing.description,
      filing.source.ref ?? '',
      ...(typeof repeatOf === 'string' ? [repeatOf] : []),
    ].join('\n'),
  };
}

export type Launch =
  | { readonly state: 'queued' | 'running' | 'withdrawn'; readonly dispatchId: string | null }
  | { readonly state: 'refused'; readonly code: string };

/** How the item's first launch stands, for whoever filed it. Null until that is known. */
export function launchOf({ state, context: work }: WorkSnapshot): Launch | null {
  const first = work.attempts.find(({ outcome }) => outcome !== 'withdrawn');
  if (first && first.claimedAt !== null) return { state: 'running', dispatchId: first.id };
  if (first?.outcome) return { state: 'refused', code: first.outcome };
  if (state === 'filed') return { state: 'refused', code: 'not-dispatched' };
  if (!isOpen(state)) return { state: 'withdrawn', dispatchId: null };
  return isBeingAdmitted(work) ? null : { state: 'queued', dispatchId: null };
}

const isBeingAdmitted = (work: Work): boolean =>
  liveAttempt(work) !== undefined || (work.slot !== null && work.wait === null);
