import { story, type World } from '../../../core/machine/check/index.ts';
import type { Policy } from '../../../core/policy.ts';
import { releaseAt } from '../worlds/index.ts';
import { INCIDENT as I, rungs, withRuns } from '../worlds/runs.ts';
import { approved, deploying, released } from './common.ts';

const given = (policy: Partial<Policy> = {}): World =>
  withRuns({ name: 'any run', topics: 'all', runs: ['r', 'q'], follows: true, policy, pushes: 1, landings: 3, lag: 9 });

const plain = given();
const ends = (says: string, id = 'r'): string => `\n${id}: a runner claims it\n${id}: ${says}`;
const begun = (id = 'r'): string => `\n${id}: one phase is submitted => running builder +launch`;
const atGate = (id = 'r'): string => begun(id) + ends('the writer changes the code => running gate +launch', id);
const resolving = atGate() + ends('the code is wrong => resolving resolver +launch');
const proposing = atGate() + ends('the task is wrong => resolving proposer +launch');
const paused = proposing + ends('another plan is proposed => paused +freeSlot');
const blocked = (id = 'r'): string => atGate(id) + ends('the gate is wrong => blocked +reportBrokenGate +account', id);
const exhausted = 'needs-attention budget-exhausted';

const installing = `${ends('the writer changes the code => checking', I)}${ends('the checks pass', I)}${ends('the reviewer approves => approved', I)}
  ${I}: owner sends release => integrating
  ${I}: it needs no rebase => landing
  ${I}: the push lands => deploying +launch -survey`;
const installed = installing + ends('it is installed => verifying +account +sign +freeLane -verify', I);
const attested = `${installed}
  ${I}: it is signed => verifying +authenticate
  ${I}: the signature holds => verifying +resumeRuns
  r => running gate`;

const cutShort = (first: string, proposal = 'only the first phase is proposed'): string =>
  '\n  r: two phases are submitted' +
  ends(first) +
  ends('the gate passes => running builder') +
  ends('the writer changes the code') +
  ends('the task is wrong') +
  ends(`${proposal} => paused`);

export const runStories = [
  story(
    'a repair that the forge merges is installed, not deployed',
    given({ land: 'pull-request' }),
    blocked(),
    ends('the writer changes the code', I) + ends('the checks pass', I) + ends('the reviewer approves', I),
    `
    ${I}: the pull request shows it => approved
    ${I}: owner sends release
    ${I}: a poll finds it ready => integrating
    ${I}: it needs no rebase => landing
    ${I}: the forge merges it => deploying +launch -survey`,
  ),
  story(
    'a run goes to review',
    plain,
    'r: a gate that does not exist is submitted => refused knownGates',
    atGate(),
    ends('the gate passes => succeeded +handOver +tidy'),
    'r.change => reviewing',
  ),
  story(
    'a run that changed nothing',
    plain,
    begun(),
    ends('the writer finds nothing to do => running gate'),
    ends('the gate passes => succeeded -handOver'),
  ),
  story(
    'a worker that stops',
    plain,
    begun(),
    ends('the writer changes the gate => needs-attention forbidden'),
    'r: owner sends answer => refused wasAsked',
    'r: owner sends retry => running builder',
    ends('the writer asks a question => needs-attention needs-input'),
    'r: owner sends answer => running builder',
    ends('the writer is forbidden => needs-attention forbidden'),
    'r: owner sends revise => running builder',
    ends('the writer claims a change that is not there => needs-attention invalid-result'),
    'r: owner sends replan => resolving proposer',
    ends('it is interrupted => needs-attention interrupted'),
    'r: owner sends retry => resolving proposer',
    ends('a gate that does not exist is proposed => needs-attention invalid-result'),
    'r: owner sends reactivate => refused archived',
    'r: owner sends archive',
    'r: owner sends archive => refused unarchived',
    'r: owner sends cancel => failed +tidy',
  ),
  story(
    'a rung goes on only while it makes progress',
    given({ resolvers: rungs(9) }),
    resolving,
    ends('the writer changes the code => running gate'),
    ends('the code is wrong in a new way => resolving resolver'),
    ends('the writer changes the code'),
    ends(`the code is wrong in a new way => ${exhausted}`),
    'r: owner sends retry => running gate',
    ends('the code is wrong => resolving resolver'),
  ),
  ...['the writer changes the gate', 'the writer claims a change that is not there', 'it is interrupted'].map((says) =>
    story(
      `the next rung takes over when ${says}`,
      given({ resolvers: rungs(9, 9) }),
      resolving,
      ends(`${says} => resolving resolver +launch`),
      ends(`${says} => ${exhausted}`),
    ),
  ),
  story(
    'a proposer is no resolver',
    given({ resolvers: rungs(9) }),
    proposing,
    ends('it is interrupted => needs-attention interrupted'),
  ),
  story(
    'feedback brings one more proposal',
    plain,
    paused,
    'r: owner sends reject-with-feedback => resolving proposer +launch',
    ends('another plan is proposed => paused'),
    'r: owner sends approve => running builder +launch',
  ),
  story(
    'a checkpoint outlives a new plan',
    plain,
    cutShort('the writer changes the code', 'the second phase is reworded'),
    'r: owner sends approve => running builder',
    ends('the writer changes the code'),
    ends('the gate passes => succeeded'),
  ),
  story(
    'a resolver that changes the code is judged',
    given({ resolvers: rungs(9, 9) }),
    resolving,
    ends('the writer changes the code => running gate'),
  ),
  story(
    'a repaired gate may still find the code wrong',
    plain,
    blocked(),
    attested,
    ends(`the code is wrong => ${exhausted}`),
    `${I} => verifying`,
  ),
  story(
    'until it is attested, a repair resumes no run and cannot be closed',
    plain,
    atGate('q'),
    blocked(),
    installed,
    `${I}: it is signed`,
    `${I}: owner sends cancel => refused provisional`,
    `${I}: stale: gate-failed => refused provisional`,
    ends('the gate is wrong => blocked -resumeRun', 'q'),
    `${I}: the signature holds => verifying`,
    'q => running gate',
  ),
  story(
    'a repair outlives its runs',
    plain,
    blocked(),
    attested,
    'r: owner sends cancel => failed +reportEnd',
    `${I}: owner sends cancel => cancelled -abandonRuns`,
  ),
  story('a rejected proposal', plain, paused, 'r: owner sends reject-and-fail => failed -launch'),
  story(
    'a plan cut short',
    plain,
    cutShort('the writer changes the code'),
    'r: owner sends approve => succeeded +handOver',
  ),
  story(
    'a plan cut to nothing',
    plain,
    cutShort('the writer finds nothing to do'),
    'r: owner sends approve => succeeded -handOver',
  ),
  story(
    'a run takes only the slot that it asked for',
    given({ slots: 1 }),
    begun(),
    'q: one phase is submitted => running builder busy',
    ...['slot-granted', 'slot-deferred'].flatMap((type) => [
      `q: stale: ${type} => refused forItsSlot`,
      `r: stale: ${type} again => refused idle`,
    ]),
  ),
  story(
    'a quiet worker is looked for, and its late report only kept',
    plain,
    begun(),
    `r: a runner claims it => running builder
    r: it falls silent => running builder -stop
    r: it is heard again => running builder -stop
    r: stale: it is called overdue => refused isOverdue
    r: the deadline falls => running builder +inspect
    r: owner sends cancel => failed +stop
    r: late: the writer changes the code => failed +account`,
  ),
  story(
    'any phase that crosses a repaired gate resolves its incident',
    plain,
    'r: two phases are submitted',
    ends('the writer changes the code'),
    ends('the gate is wrong => blocked'),
    attested,
    ends('the gate passes => running builder'),
    `${I} => resolved gate-passed`,
  ),
  story(
    'so does a run that changed nothing',
    plain,
    begun(),
    ends('the writer finds nothing to do'),
    ends('the gate is wrong => blocked'),
    attested,
    ends('the gate passes => succeeded +reportEnd'),
    `${I} => resolved gate-passed`,
  ),

  story(
    'a gate is repaired on its own rung, and resolved by the run',
    given({ release: 'deploy', trust: releaseAt(3) }),
    atGate('q'),
    blocked(),
    attested,
    ends('the gate is wrong => running gate', 'q'),
    ends('the gate passes => succeeded'),
    `${I} => resolved gate-passed`,
    ends('the gate is wrong => needs-attention dependency-lost', 'q'),
    'q: owner sends retry',
    ends('the gate is wrong => running gate', 'q'),
    `${I} => resolved gate-passed`,
  ),
  story(
    'a gate that stays broken',
    plain,
    blocked(),
    blocked('q'),
    attested,
    ends('the gate is wrong => blocked +reportFailedGate +account'),
    `${I} => needs-attention regressed`,
    `${I}: owner sends resolve => refused leavesGatesAlone`,
    `${I}: owner sends repair`,
    attested,
    ends('the gate is wrong => running gate', 'q'),
    `${I} => verifying`,
    `${I}: owner sends cancel => cancelled`,
    ends('the gate is wrong => needs-attention dependency-lost', 'q'),
  ),
  story(
    'a repair is never rolled back, and waits its turn to be installed again',
    withRuns({ name: 'any run', topics: 'all', items: ['a'], policy: { release: 'deploy' }, landings: 3, lag: 9 }),
    approved(),
    released(),
    deploying(),
    'a: the deploy succeeds',
    'a: production reports => resolved deployed',
    blocked(),
    installing,
    ends('the install fails', I),
    `${I}: owner sends rollback => refused leavesGatesAlone`,
    `${I}: owner sends retry-deploy ...`,
    `${I}: a stale lane-granted arrives => refused forItsLane`,
  ),
  story(
    'a repair that is given up',
    plain,
    blocked(),
    ends('the writer finds nothing to do', I),
    `${I}: a runner claims it`,
    `${I}: stale: the reviewer approves => refused endsLiveAttempt`,
    `${I}: the reviewer approves => needs-attention invalid-result +account`,
    ...['replan', 'reroute'].map((action) => `${I}: owner sends ${action} => refused leavesGatesAlone`),
    `${I}: owner sends cancel => cancelled`,
    'r => needs-attention dependency-lost',
    'r: owner sends retry',
    ends('the gate is wrong => needs-attention dependency-lost'),
  ),
  story(
    'a repair that cannot be installed or attested',
    plain,
    blocked(),
    installing,
    ends('the install fails => needs-attention deploy-failed +account', I),
    `${I}: late: it is installed => needs-attention deploy-failed +account -sign`,
    `${I}: owner sends retry-deploy => deploying +launch`,
    ends('it is installed', I),
    `${I}: it is signed`,
    `${I}: the signature is false => needs-attention deploy-failed`,
    `${I}: owner sends retry-deploy`,
    ends('it is installed', I),
    `${I}: another repair's artifact is replayed`,
    `${I}: the signature holds => needs-attention deploy-failed`,
    'r => blocked',
  ),
];
