// Planning, routing, research and families.
import type { Work } from '../context.ts';
import type { WorkEvent } from '../events.ts';
import { bypassCancelled, dependenciesOf, hasStopped, isLost, unstarted, type Child } from '../family/children.ts';
import { flawIn } from '../family/split.ts';
import { reasonLabels, type Reason } from '../ways-out.ts';
import { asked, discredited, failed, passOn, rewrite, said } from './failures.ts';
import { resolved } from './filing.ts';

export function recordDraft(work: Work, { result, at }: WorkEvent<'drafted'>): Work {
  if (result.outcome === 'needs-input') return asked(work, result.question, at);
  const { title, description, acceptance } = result;
  // The words that the plan replaces are not lost.
  const text = `Planned from: ${work.filing.title}\n\n${work.filing.description}`;
  return {
    ...said(work, { by: 'planner', kind: 'report', text, at }),
    filing: { ...work.filing, title, description, acceptance },
  };
}

export function pickProfile(work: Work, { cli, model, effort, account }: WorkEvent<'build'>): Work {
  if (cli === undefined) return work;
  return {
    ...work,
    profile: { cli, model: model ?? null, effort: effort ?? null, account: account ?? null, unsafe: false },
  };
}

/** The earlier work stays anchored, and the next role is told what stopped it. */
export const startOver = (work: Work): Work => ({ ...rewrite(passOn(work), 'builder'), change: null });

export function recordOperatorQuestion(work: Work, { result, at }: WorkEvent<'routed'>): Work {
  return result.decision === 'needs-human' ? asked(work, result.question, at) : work;
}

const plansIn = ({ result }: WorkEvent<'routed'>): Parameters<typeof flawIn>[0] =>
  result.decision === 'split' ? result.children : [];

/** It goes into the conversation too, so that an operator who tries again knows why. */
export function recordUnsoundSplit(work: Work, event: WorkEvent<'routed'>): Work {
  const text = `The split was refused: ${flawIn(plansIn(event), work)}.`;
  return discredited(said(work, { by: 'system', kind: 'report', text, at: event.at }), 'invalid-result', text);
}

export function split(work: Work, event: WorkEvent<'routed'>): Work {
  const plans = plansIn(event);
  const idOf = (key: string): string =>
    childId(
      work,
      plans.findIndex((plan) => plan.key === key),
    );
  const children = plans.map(({ key, title, description, after }): Child => {
    return { ...unstarted, id: idOf(key), key, title, description, after: after.map(idOf), excused: false };
  });
  return { ...work, children };
}

const childId = ({ id }: Work, index: number): string => `${id}.${index + 1}`;

export const spawn = (work: Work, { id, filing, parent, level, at }: WorkEvent<'spawn'>): Work => ({
  ...work,
  id,
  filing,
  parent,
  level,
  cued: false,
  filedAt: at,
});

export const noteCue = (work: Work): Work => ({ ...work, cued: true });

export const recordStanding = (work: Work, { child: id, standing }: WorkEvent<'child-changed'>): Work => ({
  ...work,
  children: work.children.map((child) => (child.id === id ? { ...child, ...standing } : child)),
});

export const recordLostDependency = (work: Work): Work =>
  failed(work, 'dependency-lost', 'An item that this one waits for was cancelled.');

export function recordBlockers(work: Work): Work {
  const stopped = work.children.filter(hasStopped);
  const findings = stopped.map(
    ({ title, cause }) => `${title}: ${cause ? reasonLabels[cause as Reason] : 'Cancelled'}`,
  );
  const reason = stopped.every(isLost) ? 'dependency-lost' : 'child-blocked';
  return failed(work, reason, `${findings.join('; ')}.`, { findings });
}

type Wording = Pick<Child, 'title' | 'description'>;
type Mending = WorkEvent<'drop' | 'replace' | 'dependency-dropped' | 'dependency-replaced'>;

/** Asked on a child, it is about that child's dependencies; asked on the parent, about every cancelled child. */
function lostFor({ children }: Work, event: Mending): Child[] {
  const asker = 'child' in event ? children.find(({ id }) => id === event.child) : undefined;
  return (asker ? dependenciesOf(asker, children) : children).filter(isLost);
}

export function dropLost(work: Work, event: WorkEvent<'drop' | 'dependency-dropped'>): Work {
  const lost = lostFor(work, event).map(({ id }) => id);
  const freed = work.children.map((child) =>
    'child' in event && child.id !== event.child ? child : bypassCancelled(child, work.children),
  );
  const stillAwaited = new Set(freed.flatMap(({ status, after }) => (status === 'cancelled' ? [] : after)));
  const excuse = (child: Child): Child =>
    lost.includes(child.id) && !stillAwaited.has(child.id) ? { ...child, excused: true } : child;
  return { ...work, children: freed.map(excuse) };
}

/** A fresh child takes the place of each cancelled one, for every sibling that waited on it. */
export function replaceLost(work: Work, event: WorkEvent<'replace' | 'dependency-replaced'>): Work {
  const lost = lostFor(work, event);
  const heirs = new Map(lost.map(({ id }, index) => [id, childId(work, work.children.length + index)]));
  const dropped = work.children.filter(({ excused }) => excused).map(({ id }) => id);
  const fresh = lost.map((child): Child => {
    const after = child.after.filter((id) => !dropped.includes(id));
    return { ...child, ...unstarted, ...reworded(child, event, lost.length === 1), id: heirs.get(child.id)!, after };
  });
  const children = [...work.children, ...fresh].map((child) => ({
    ...child,
    after: child.after.map((id) => heirs.get(id) ?? id),
    excused: child.excused || heirs.has(child.id),
  }));
  return { ...work, children };
}

/** New words replace one child's. Several children stay several tasks, so there they are added to each. */
function reworded(child: Child, words: Partial<Wording>, alone: boolean): Wording {
  const { title = child.title, description = child.description } = alone ? words : {};
  return {
    title,
    description: [description, ...(alone ? [] : [words.title, words.description])].filter(Boolean).join('\n\n'),
  };
}

export const resolveByChildren = (work: Work, { at }: WorkEvent): Work => resolved(work, at, { kind: 'children' });

export const resolveByReport = (work: Work, { at, commit, result }: WorkEvent<'researched'>): Work =>
  resolved(work, at, { kind: 'report', commit, evidence: result.report });

export const linkIntent = (work: Work): Work => ({ ...work, links: [`${work.id}.intent`] });
