// What may be done about an incident from monitors, and on whose word.
import { isWriter } from '../../core/attempt/index.ts';
import { ruleFor } from '../../core/machine/check/index.ts';
import { isMessage } from '../../core/machine/index.ts';
import type { Policy } from '../../core/policy.ts';
import { DAY_MS, dayOf, MINUTE_MS } from '../../core/time.ts';
import { classes, ladder, question, withLadder, type Ladder, type TrustClass } from '../../core/trust/index.ts';
import type { Asking } from '../../core/trust/protocol.ts';
import { work } from '../../core/work/index.ts';
import { itemsAmong, ordered, sent, type WorkStep } from './trace.ts';

const name = 'within-authority';

function fixRung(high: boolean, { trust, release }: Policy): number {
  const own = trust[high ? 'incident-fix:sev:high' : 'incident-fix:sev:low'];
  return release === 'merge' ? Math.min(own, trust['release-production']) : own;
}

const rungAbout = ({ about, scope }: Asking, policy: Policy): number =>
  about === 'fix' ? fixRung(scope === 'sev:high', policy) : policy.trust['production-remediation'];

const put = (step: WorkStep): { asking: Asking; decided: boolean } | undefined =>
  sent<{ type: 'put'; asking: Asking; decided: boolean }>(step, 'put');

interface Authority {
  /** Null for an item that no monitor raised. */
  readonly high: boolean | null;
  /** The question about its fix that was last put, in the scope that it now has. */
  readonly asked: string | null;
  readonly decided: boolean;
  /** The ladder has let this decision's fix through. */
  readonly admitted: boolean;
  readonly ownersLeave: boolean;
}

const none = { asked: null, decided: false, admitted: false };
const OWNERS_LEAVE = ['release', 'retry-publish', 'retry-deploy', 'force-deploy', 'rollback'];

function authorityAfter(was: Authority, step: WorkStep): Authority {
  const { event } = step;
  if ('sighting' in event) {
    const high = event.sighting.severity >= 3 || was.high === true;
    return high === was.high ? was : { ...was, ...none, high };
  }
  if (was.high === null) return was;
  if (event.type === 'correct' || event.type === 'landed') return { ...was, ...none };
  if (event.type === 'ask') return { ...was, asked: put(step)?.asking.id ?? null };
  if (event.type === 'fix-admitted') return { ...was, admitted: true };
  if (OWNERS_LEAVE.includes(event.type)) return { ...was, ownersLeave: event.actor === 'owner' };
  if (isWriter(ordered(step, 'launch')?.role ?? 'checks')) return { ...was, ownersLeave: false };
  if (event.type === 'answered') {
    return { ...was, ...none, decided: event.choice === 'yes' && event.question === was.asked };
  }
  if (event.type !== 'decide' && event.type !== 'dispatch') return was;
  const claimed = event.type === 'decide' ? event.scope : undefined;
  const entitled = event.actor === 'owner' || fixRung(was.high, event.policy) === 3;
  return { ...was, ...none, decided: entitled && claimed !== (was.high ? 'sev:low' : 'sev:high') };
}

const fixesNeedADecision = ruleFor(work, {
  name,
  memory: { high: null, ownersLeave: false, ...none } as Authority,
  remember: authorityAfter,
  always(step, memory) {
    if (step.refusal || memory.high === null) return null;
    const { decided, admitted, ownersLeave } = authorityAfter(memory, step);
    if (sent(step, 'fix-wanted') && !decided) return 'A fix is asked of the ladder without a decision that holds.';
    const writes = isWriter(ordered(step, 'launch')?.role ?? 'checks');
    if (writes && !(decided && admitted)) return 'A fix is started without a live decision that the ladder admitted.';
    return ordered(step, 'push') && !decided && !ownersLeave && 'A fix lands although its decision has lapsed.';
  },
});

const questionsKeepToTheirRung = ruleFor(work, {
  name,
  always(step) {
    const { event, after } = step;
    const { asking, decided } = put(step) ?? {};
    if (!asking) return null;
    const high = after.context.monitored!.severity >= 3;
    const scope = high ? 'sev:high' : 'sev:low';
    if (asking.scope !== scope || ('scope' in event && (event.scope ?? scope) !== scope))
      return 'It is asked in another scope.';
    if (asking.remedy !== null && !event.policy.remedies.includes(asking.remedy))
      return 'The remediation is not configured.';
    if (decided && event.actor !== 'owner') return `The ${event.actor} orders a remediation.`;
    if (!asking.fallback) return null;
    const minutes = Math.round((asking.fallback.at - event.at) / MINUTE_MS);
    const shortest = high ? event.policy.fixes.shortestHighDeadlineMs / MINUTE_MS : 15;
    if (minutes < shortest || minutes > 24 * 60) return `A default is set for ${minutes} minutes from now.`;
    return rungAbout(asking, event.policy) < 2 && 'A question at rung 1 has a default.';
  },
});

const answersHaveAuthority = ruleFor(question, {
  name,
  always({ event, before: { context: asked }, after, effects, refusal }) {
    if (event.type === 'remedy-claimed' && !refusal && asked.claimed) return 'A remediation is started twice.';
    const { answer } = after.context;
    if (effects.some(({ type }) => type === 'remediate') && answer?.choice !== 'yes')
      return 'A remediation runs without a yes.';
    if (answer === null || asked.answer !== null) return null;
    if (event.type === 'put') return !event.decided && 'A question answers itself.';
    if (event.type === 'answer') {
      const another = (event.incident ?? asked.asker) !== asked.asker || (event.scope ?? asked.scope) !== asked.scope;
      return (another || event.actor !== 'owner') && "The answer is not the owner's, for this incident and scope.";
    }
    const due = event.at >= (asked.fallback?.at ?? Infinity);
    return !(due && rungAbout(asked, event.policy) >= 2) && 'A default applies early, or at rung 1.';
  },
});

const noQuestionOutlivesItsScope = ruleFor(question, {
  name,
  atRest({ id, snapshot: { state, context: asked } }, all) {
    const incident = itemsAmong(all).find((item) => item.id === asked.asker)?.snapshot;
    if (state !== 'open' || !incident) return null;
    const scope = incident.context.monitored!.severity >= 3 ? 'sev:high' : 'sev:low';
    const waits =
      asked.about === 'fix' ? incident.state === 'asking' : !['resolved', 'cancelled'].includes(incident.state);
    return !(waits && asked.scope === scope) && `${id} is open, although its incident has moved on.`;
  },
});

const onlyTheOwnerPromotes = ruleFor(ladder, {
  name,
  always({ event, before, after, refusal }) {
    const [was, now] = [before, after].map(({ context }) => withLadder(event.policy, context).trust);
    const raised = (Object.keys(classes) as TrustClass[]).find((each) => now![each] > was![each]);
    if (raised && (event.actor !== 'owner' || now![raised] > classes[raised].ceiling)) return `${raised} is promoted.`;
    return event.type === 'correct' && !refusal && now![event.class] !== 1 && 'A correction leaves the class above 1.';
  },
});

interface Allowance {
  readonly held: boolean;
  readonly asked: string | null;
  readonly endsAt: number;
  /** Counted only up to the limit. */
  readonly fixes: number;
}

const admissions = ({ effects }: Pick<WorkStep, 'effects'>): number =>
  effects.filter(isMessage).filter(({ letter }) => letter.event.type === 'fix-admitted').length;

const fixesSoFar = ({ endsAt, fixes }: Allowance, at: number): number => (at < endsAt ? fixes : 0);

const theHoldAndTheAllowance = ruleFor(ladder, {
  name,
  memory: { held: false, asked: null, endsAt: 0, fixes: 0 } as Allowance,
  remember(memory, step) {
    const { type, at, policy } = step.event;
    return {
      held: type === 'hold-fixes' || (memory.held && type !== 'allow-fixes'),
      asked: sent<{ type: 'put'; asking: Asking }>(step, 'put')?.asking.id ?? memory.asked,
      endsAt: at < memory.endsAt ? memory.endsAt : (dayOf(at) + 1) * DAY_MS,
      fixes: Math.min(fixesSoFar(memory, at) + admissions(step), policy.fixes.perDay),
    };
  },
  always(step, memory) {
    const { event } = step;
    if (admissions(step) === 0) return null;
    if (memory.held && event.type !== 'allow-fixes') return 'A fix is admitted during the hold.';
    const agreed = event.type === 'answered' && event.choice === 'yes' && event.question === memory.asked;
    const over = fixesSoFar(memory, event.at) + admissions(step) > event.policy.fixes.perDay;
    return over && !agreed && 'A fix is admitted past the daily allowance, unasked.';
  },
});

const everyAskingIsHeard = ruleFor(work, {
  name: 'no-dead-end',
  atRest({ id, snapshot: { state, context } }, all) {
    const inLine = all.some(
      (stream) =>
        stream.machine.name === 'ladder' && (stream.snapshot.context as Ladder).line.some(({ item }) => item === id),
    );
    if (state !== 'asking') return inLine && 'It keeps a place at the ladder, and waits for none.';
    const asked = all.some((stream) => stream.id === context.monitored?.question && stream.snapshot.state === 'open');
    return !asked && !inLine && 'It is asking, but no question is open and the ladder does not know of it.';
  },
});

export const trustRules = [
  fixesNeedADecision,
  questionsKeepToTheirRung,
  answersHaveAuthority,
  noQuestionOutlivesItsScope,
  onlyTheOwnerPromotes,
  theHoldAndTheAllowance,
  everyAskingIsHeard,
];
