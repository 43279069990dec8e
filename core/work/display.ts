// The one account of an item that people read, on every surface.
import { liveAttempt } from '../attempt/index.ts';
import type { Desk, Wait } from '../desk/index.ts';
import { moment, short, type Display } from '../item/index.ts';
import { hasLanded, openQuestion, type Resolution, type Work } from './context.ts';
import { progressOf } from './family/progress.ts';
import { isStranded } from './gate/repair.ts';
import { wantsAttention, type WorkSnapshot } from './needs.ts';
import { waitsOnForge } from './pull/guards.ts';
import { states, type WorkState } from './states.ts';
import { reasonLabels } from './ways-out.ts';

type Account = Pick<Display, 'stage' | 'tone' | 'job' | 'waitingOn' | 'explanation'> & Partial<Pick<Display, 'label'>>;

const UNREVIEWED = ' What was merged is not what a reviewer approved.';

export function displayOf(snapshot: WorkSnapshot, desk: Desk): Display {
  const { state, context: work } = snapshot;
  const place = placeOf(work, desk);
  const account = accounts[state](work, place);
  const attention = wantsAttention(snapshot);
  return {
    goal: state === 'resolved' || state === 'cancelled' ? state : 'open',
    deployment: deploymentOf(snapshot),
    lastOutcome: work.attempts.findLast(({ outcome }) => outcome !== null)?.outcome ?? null,
    label: states[state].label,
    ...account,
    explanation: account.explanation + (hasLanded(work) && work.approval === null ? UNREVIEWED : unmendedNote(work)),
    stage: attention ? 'attention' : account.stage,
    attention,
    place,
    since: liveAttempt(work)?.claimedAt ?? null,
    until: untilOf(snapshot),
  };
}

const accounts: Record<WorkState, (work: Work, place: number | null) => Account> = {
  unfiled: () => unstarted('Nothing has been filed.'),
  filed,
  idea: () => unstarted('An idea. Refine it into a plan when it is wanted.'),
  planned: ({ cued }) =>
    cued
      ? unstarted('Planned. Nothing is built until you start it.')
      : {
          ...unstarted('It starts by itself once what it depends on is done, and its turn has come.'),
          waitingOn: 'system',
          label: 'Waiting its turn',
        },
  queued,
  planning: attempting('working'),
  routing: attempting('working'),
  dispatching: attempting('working'),
  running: attempting('working'),
  checking: attempting('review'),
  reviewing: attempting('review'),
  approved,
  integrating: () => releasing('Bringing the change up to the tip of the branch.'),
  landing: ({ change }) => releasing(`Pushing ${short(change!.commit)} to the branch.`),
  deploying: ({ production: { purpose, target }, gate }) =>
    purpose === 'rollback'
      ? { ...releasing(`Rolling production back to ${short(target)}.`), label: 'Rolling back' }
      : releasing(`${gate ? 'Installing' : 'Deploying'} ${short(target)}.`),
  verifying,
  asking,
  proposing: () => releasing('Opening its pull request.'),
  'waiting-on-children': parenting,
  'needs-attention': stopped,
  resolved: ({ resolution }) =>
    ended(resolution!.kind === 'imported' ? 'neutral' : 'good', resolutions[resolution!.kind](resolution!)),
  cancelled: (work) =>
    ended('neutral', `Cancelled.${work.discarded ? ' Its work was discarded.' : ''}${landingNote(work)}`),
};

function unstarted(explanation: string): Account {
  return { stage: 'backlog', tone: 'neutral', job: 'none', waitingOn: 'person', explanation };
}

function releasing(explanation: string): Account {
  return { stage: 'release', tone: 'active', job: 'running', waitingOn: 'system', explanation };
}

function ended(tone: Display['tone'], explanation: string): Account {
  return { stage: 'ended', tone, job: 'none', waitingOn: null, explanation };
}

function resting(stage: Display['stage']): Account {
  const explanation = 'Paused. Nothing starts until you resume it.';
  return { stage, tone: 'neutral', job: 'paused', waitingOn: 'person', label: 'Paused', explanation };
}

function asking({ monitored }: Work): Account {
  const waiting = { stage: 'backlog', tone: 'waiting', job: 'none', waitingOn: 'person' } as const;
  if (monitored!.question !== null)
    return { ...waiting, explanation: `Whether to fix it is asked in ${monitored!.question}.` };
  const why = monitored!.admission?.why ?? null;
  if (why === null) return { ...waiting, waitingOn: 'system', label: 'Decided', explanation: 'Its fix is decided on.' };
  const cause = why === 'held' ? 'you are holding new fixes' : "today's allowance of new fixes is used up";
  return { ...waiting, label: 'Fix held back', explanation: `Its fix is decided on, but ${cause}.` };
}

function verifying(work: Work): Account {
  const { production, monitored, live, gate } = work;
  if (isStranded(work)) {
    const explanation =
      'The repair is installed and attested, but every run that could have tried it has ended. Cancelling closes it, and the repair stays.';
    return { stage: 'release', tone: 'waiting', job: 'none', waitingOn: 'person', label: 'Untried', explanation };
  }
  if (gate?.verified)
    return {
      ...releasing('The repair is installed and attested. It counts once a run gets across the gate.'),
      job: 'none',
      label: 'Provisional',
    };
  if (gate) return releasing('Attesting the installed repair.');
  if (!monitored?.watch)
    return releasing(`Waiting for production to report ${short(production.target)}, and to be healthy.`);
  const explanation = `${short(live!.commit)} is live. The fix counts only once its signals have stayed quiet, with their monitors alive.`;
  return { ...releasing(explanation), job: 'none', label: 'Watching' };
}

function filed({ historical, gaps, monitored }: Work): Account {
  if (monitored)
    return {
      ...unstarted('Raised by monitors. No fix starts until one is decided on.'),
      tone: 'waiting',
      label: 'Undecided',
    };
  if (historical) return unstarted('An imported record of the past. It is kept for reference, and never dispatches.');
  const causes = gaps.map(({ detail }) => ` ${detail}`).join('');
  return { ...unstarted(`Filed, but not dispatched.${causes}`), tone: 'waiting' };
}

const duties: Record<Work['next'], { label: string; doing: string; task: string }> = {
  builder: { label: 'Building', doing: 'A builder is at work', task: 'build' },
  fixer: { label: 'Repairing', doing: 'A fixer is mending the change', task: 'repair' },
  checks: { label: 'Checking', doing: 'The checks are running', task: 'checks' },
  reviewer: { label: 'In review', doing: 'A reviewer is judging the change', task: 'review' },
  operator: { label: 'Routing', doing: 'The operator is deciding how to go about it', task: 'routing' },
  planner: { label: 'Planning', doing: 'The planner is drafting it', task: 'planning' },
  inspector: { label: 'Diagnosing', doing: 'An inspector is looking into why it stopped', task: 'diagnosis' },
  researcher: { label: 'Researching', doing: 'A researcher is at work', task: 'research' },
};

function queued(work: Work, place: number | null): Account {
  if (work.paused) return resting('queued');
  const explanation = `Its ${duties[work.next].task} ${waitFor(work.wait, place)}.`;
  return { stage: 'queued', tone: 'neutral', job: 'queued', waitingOn: 'system', explanation };
}

function waitFor(wait: Wait | null, place: number | null): string {
  if (wait?.why === 'account-limited')
    return `waits for its account, which is rate limited until ${moment(wait.until!)}`;
  if (wait?.why === 'budget-spent') return `waits for the daily budget, which is spent until ${moment(wait.until!)}`;
  return place === null ? 'waits for a slot' : `waits for a slot, and is number ${place} in line`;
}

function attempting(stage: Display['stage']): (work: Work) => Account {
  return (work) => {
    const { label, doing, task } = duties[work.next];
    const attempt = liveAttempt(work);
    if (attempt === undefined || attempt.claimedAt === null) {
      return { stage, tone: 'active', job: 'queued', waitingOn: 'system', explanation: `Starting its ${task}.` };
    }
    if (attempt.silent) {
      const explanation = `Its ${task} has stopped sending heartbeats. It may still finish, and will not be started twice.`;
      return { stage, tone: 'waiting', job: 'running', waitingOn: 'person', label: 'Silent', explanation };
    }
    const explanation = `${doing}.${work.paused ? ' It is paused, so nothing starts after that.' : ''}`;
    return {
      stage,
      tone: 'active',
      job: 'running',
      waitingOn: attempt.selection ? 'agent' : 'system',
      label,
      explanation,
    };
  };
}

function approved(work: Work, place: number | null): Account {
  if (work.paused) return resting('release');
  const yours = { stage: 'release', tone: 'waiting', job: 'none', waitingOn: 'person' } as const;
  if (waitsOnForge(work)) {
    const explanation = `Approved, and waiting until pull request #${work.pull!.number} can be merged.`;
    return { ...yours, tone: 'neutral', waitingOn: 'system', label: 'In a pull request', explanation };
  }
  if (work.lane === null) {
    const otherwise =
      work.leaveDueAt === null ? '' : ` Otherwise it is released by default at ${moment(work.leaveDueAt)}.`;
    const explanation = `${short(work.change!.commit)} is approved, and is waiting for you to release it.${otherwise}`;
    return { ...yours, label: 'Ready to release', explanation };
  }
  if (work.wait !== null) {
    return {
      ...yours,
      label: 'Releases held',
      explanation: 'Releases are held since a rollback was ordered, until you lift the hold.',
    };
  }
  const what =
    work.production.purpose === 'rollback'
      ? 'The rollback'
      : work.leave === 'owner'
        ? 'You released it. It'
        : 'Approved. It';
  const explanation = `${what} goes on by itself once the release lane is free${place === null ? '' : `, and is number ${place} in line`}.`;
  return {
    stage: 'release',
    tone: 'neutral',
    job: 'queued',
    waitingOn: 'system',
    label: 'Waiting for the lane',
    explanation,
  };
}

function parenting(work: Work): Account {
  const { counts } = progressOf(work);
  const progress = `${counts.done} of ${work.children.filter(({ excused }) => !excused).length} children are done.`;
  if (work.paused || work.archived)
    return { ...resting('working'), explanation: `${progress} The family starts nothing new.` };
  if (counts['waiting-on-person'] > 0) {
    const explanation = `${progress} Waiting on you: ${counts['waiting-on-person']}.`;
    return { stage: 'working', tone: 'waiting', job: 'none', waitingOn: 'person', explanation };
  }
  const job = counts.executing > 0 ? 'running' : 'queued';
  return { stage: 'working', tone: 'active', job, waitingOn: 'system', explanation: progress };
}

function stopped(work: Work): Account {
  const { reason, detail } = work.failure!;
  const label = reasonLabels[reason];
  const question = openQuestion(work);
  const asking = question && `The ${question.by} asks: ${question.text}`;
  const explanation =
    reason === 'needs-input' ? asking! : `${label}.${landingNote(work)} ${detail}${asking ? ` ${asking}` : ''}`;
  return {
    stage: 'attention',
    tone: reason === 'needs-input' ? 'waiting' : 'bad',
    job: 'stopped',
    waitingOn: 'person',
    label,
    explanation,
  };
}

const resolutions: Record<Resolution['kind'], (resolution: Resolution) => string> = {
  deployed: ({ commit }) => `Deployed: production reported ${short(commit)}, which has the change.`,
  verified: ({ commit }) =>
    `Deployed as ${short(commit)}, and verified: its signals stayed quiet while their monitors were alive.`,
  unverified: ({ commit }) =>
    `Deployed as ${short(commit)}, but unverified: its monitors are not known to have been alive and able to report it, so their quiet proves nothing.`,
  landed: ({ commit }) => `Landed as ${short(commit)}. No deploy is configured, so none is claimed.`,
  'already-satisfied': ({ commit }) =>
    `No change was needed: the reviewer confirmed it on ${short(commit)}. Nothing was deployed.`,
  artifact: ({ evidence }) => `Resolved by the owner: ${evidence}`,
  'gate-passed': ({ commit }) => `The gate was repaired in ${short(commit)}, and a run has since got across it.`,
  children: () => 'Its children are resolved, apart from any that you dropped.',
  report: () => 'The research is done, and its report is here.',
  imported: () => 'An imported record, which its source marks as resolved.',
};

function unmendedNote(work: Work): string {
  const { setAside } = work;
  if (setAside === null || hasLanded(work)) return '';
  return ` Its earlier change, ${short(setAside.change!.commit)}, has landed and failed: ${reasonLabels[setAside.failure!.reason]}.`;
}

function landingNote({ landed, live }: Work): string {
  return landed && !live ? ` ${short(landed.commit)} has landed, and ships with the next deploy.` : '';
}

function deploymentOf({ state, context: work }: WorkSnapshot): Display['deployment'] {
  if (work.gate !== null) return hasLanded(work) ? 'landed' : 'none';
  if (state === 'deploying' || (state === 'verifying' && work.live === null)) return 'deploying';
  if (work.production.rolledBack) return 'rolled-back';
  if (work.landed === null) return 'none';
  return work.live === null ? 'landed' : 'live';
}

function untilOf({ state, context: { wait, leaveDueAt, monitored } }: WorkSnapshot): number | null {
  if (state === 'verifying') return monitored?.watch?.listenAt ?? null;
  return wait?.until ?? (state === 'approved' ? leaveDueAt : null);
}

function placeOf({ id, slot, lane }: Work, desk: Desk): number | null {
  const line = slot !== null ? desk.line : lane !== null ? desk.laneLine : [];
  return line.findIndex(({ item }) => item === id) + 1 || null;
}
