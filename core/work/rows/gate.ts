// The repair of a gate. It lands as any change does, and is then installed and attested in place of being deployed.
// Even so it is resolved only provisionally, until a run that it blocked gets across the gate.
import * as gate from '../gate/updates.ts';
import type { WorkRow } from '../states.ts';
import { drawTicket, orderDeploy } from '../updates/attempts.ts';
import { aimAtLanded, recordFailedDeploy, recordLanding, takeLane } from '../updates/releasing.ts';
import { endings } from './attempts.ts';

const install = { to: 'deploying', do: ['launch'] } as const;

export const gateRows: WorkRow[] = [
  { from: 'unfiled', on: 'gate-broken', to: 'queued', update: [gate.open, gate.addRun] },
  { from: 'verifying', on: 'gate-broken', if: ['provisional'], update: gate.addRun, do: ['resumeRun'] },
  { from: 'open', on: 'gate-broken', update: gate.addRun },
  // That run met the gate before the repair, and was slow to say so.
  { from: 'resolved', on: 'gate-broken', do: ['resumeRun'] },
  { from: 'cancelled', on: 'gate-broken', do: ['abandonRun'] },
  { from: 'open', on: 'run-ended', update: gate.removeRun },

  {
    from: 'landing',
    on: 'landed',
    if: ['forItsOrder', 'mendsGate'],
    update: [recordLanding, aimAtLanded, orderDeploy],
    ...install,
  },
  {
    from: 'approved',
    on: 'lane-granted',
    if: ['forItsLane', 'landed', 'mendsGate'],
    update: [takeLane, aimAtLanded, orderDeploy],
    ...install,
  },
  ...endings([
    {
      from: 'deploying',
      on: 'installed',
      to: 'verifying',
      update: [gate.recordInstall, drawTicket],
      do: ['sign'],
      frees: ['lane'],
    },
    { from: 'deploying', on: 'failed', if: ['mendsGate'], to: 'needs-attention', update: recordFailedDeploy },
  ]),

  {
    from: 'verifying',
    on: 'signed',
    if: ['forItsOrder'],
    update: [gate.recordArtifact, drawTicket],
    do: ['authenticate'],
  },
  {
    from: 'verifying',
    on: 'artifact-verified',
    if: ['forItsOrder', 'attestsThisRepair'],
    update: [gate.acceptArtifact, drawTicket],
    do: ['resumeRuns'],
  },
  { from: 'verifying', on: 'artifact-verified', if: ['forItsOrder'], to: 'needs-attention', update: gate.recordReplay },
  {
    from: 'verifying',
    on: 'artifact-refused',
    if: ['forItsOrder'],
    to: 'needs-attention',
    update: gate.recordUnattested,
  },

  {
    from: 'verifying',
    on: 'gate-passed',
    if: ['provisional', 'onThisRepair'],
    to: 'resolved',
    update: gate.resolveByGate,
  },
  {
    from: 'verifying',
    on: 'gate-failed',
    if: ['provisional', 'onThisRepair'],
    to: 'needs-attention',
    update: gate.regress,
  },
  { from: 'verifying', on: 'gate-failed', if: ['provisional'], do: ['resumeRun'] },
  { from: ['resolved', 'cancelled'], on: 'gate-failed', do: ['abandonRun'] },
  { from: 'verifying', on: 'cancel', if: ['provisional'], to: 'cancelled' },
];
