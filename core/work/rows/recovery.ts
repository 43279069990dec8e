// What each way out does. `ways-out.ts` says which failure offers which, and in what order.
import { voidDecision } from '../monitored/updates.ts';
import type { WorkRow } from '../states.ts';
import { next } from '../updates/attempts.ts';
import { answer, passOn, repair, retry, revise } from '../updates/failures.ts';
import { resolveByArtifact, resume } from '../updates/filing.ts';
import { dropLost, pickProfile, replaceLost, startOver } from '../updates/intents.ts';
import { judgeNext } from '../updates/judging.ts';
import { aimAtLanded, purpose, takeBack } from '../updates/releasing.ts';
import type { WayOut } from '../ways-out.ts';

type Recovery = { [W in WayOut]: Omit<Extract<WorkRow, { on: W }>, 'from'> }[WayOut];

const again = { to: 'queued', frees: ['lane'] } as const;

const recoveries: Recovery[] = [
  { on: 'retry', update: retry, ...again },
  { on: 'review-again', update: judgeNext, ...again },
  { on: 'answer', if: ['hasQuestion'], update: answer, to: 'queued' },
  { on: 'repair', if: ['hasSalvage'], update: repair, ...again },
  { on: 'revise', if: ['builds', 'unlanded'], update: [passOn, revise], ...again },
  { on: 'replan', if: ['builds', 'unmonitored', 'leavesGatesAlone'], update: [startOver, next('planner')], ...again },
  { on: 'reroute', if: ['builds', 'unmonitored', 'leavesGatesAlone'], update: [startOver, next('operator')], ...again },
  { on: 'build', if: ['stoppedAtOperator'], update: [pickProfile, next('builder')], to: 'queued' },
  { on: 'diagnose', update: next('inspector'), to: 'queued' },

  // These run no model. To deploy again is the owner's own act, and so their leave; to publish again is not.
  { on: 'retry-publish', if: ['isApproved', 'active', 'needsPull'], to: 'proposing' },
  { on: 'retry-publish', if: ['isApproved'], to: 'approved' },
  { on: 'retry-deploy', if: ['mergeReleases'], update: aimAtLanded, to: 'verifying' },
  { on: 'retry-deploy', if: ['isApproved'], update: purpose('release'), to: 'approved' },
  // It was merged unreviewed while merging deployed it. Pawl's own deploy needs a review first.
  { on: 'retry-deploy', update: judgeNext, ...again },
  { on: 'force-deploy', if: ['wasBehind'], update: purpose('forced'), to: 'approved' },

  { on: 'drop', if: ['isParent'], update: dropLost, do: ['reconsider'] },
  { on: 'drop', to: 'planned', do: ['askToDrop'] },
  { on: 'replace', if: ['isParent'], update: replaceLost, do: ['reconsider'] },
  { on: 'replace', to: 'planned', do: ['askToReplace'] },

  { on: 'resolve', if: ['noOpenChildren', 'leavesGatesAlone'], update: resolveByArtifact, to: 'resolved' },
];

export const recoveryRows: WorkRow[] = [
  ...recoveries.map((row) => ({ ...row, from: 'needs-attention', if: ['isWayOut', ...(row.if ?? [])] }) as WorkRow),
  // A bad deploy stays live while its fix waits to be decided on or started, so the way back stays open there too.
  {
    from: ['needs-attention', 'unstarted'],
    on: 'rollback',
    if: ['deploys', 'hasPrevious', 'leavesGatesAlone'],
    update: [takeBack, voidDecision, resume, purpose('rollback')],
    to: 'approved',
  },
];
