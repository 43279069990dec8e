// The three ways in which a gate can fail, what each must come to, and where it is crashed.
const phase = (file) => ({ name: file, brief: `Make the file ${file}`, gate: 'unit' });

const common = {
  state: 'succeeded',
  endings: 1,
  startedTwice: [],
  holder: null,
  change: 'resolved',
  decisions: [],
  incidents: [],
  epoch: 1,
  callsUsed: 0,
};

export const paths = {
  code: {
    phases: [phase('one'), phase('bug')],
    expected: { ...common, callsUsed: 1, checkpoints: 2, roles: 'builder gate builder gate resolver gate' },
  },
  gate: {
    files: { 'gate/broken': '' },
    phases: [phase('one')],
    expected: {
      ...common,
      checkpoints: 1,
      roles: 'builder gate gate',
      incidents: ['gate-passed after builder checks reviewer install'],
    },
  },
  task: {
    phases: [phase('impossible')],
    proposal: { phases: [phase('possible')], why: 'It cannot be done as it is worded.' },
    expected: {
      ...common,
      checkpoints: 1,
      epoch: 2,
      roles: 'builder gate proposer proposer builder gate',
      decisions: ['reject-with-feedback', 'approve'],
    },
  },
};

/**
 * `moments` follow each other, and the last kills: `tripwire.mjs` has their names. `stored` is what the crash must
 * have left, which shows that it fell where it was meant to.
 */
export const boundaries = [
  ['code', 'after the lease is claimed', ['after commit claim'], 'run running, builder claimed'],
  [
    'code',
    "after the worker's launch, before its receipt",
    ['before write receipt.json'],
    'run running, builder ordered',
  ],
  ['code', "after a phase's output, before its checkpoint", ['before commit gated'], 'run running, gate claimed'],
  [
    'code',
    'after budget is reserved, before the result',
    ['after commit gated', 'after commit gated'],
    'run resolving, gate target-defect',
  ],
  [
    'gate',
    "after the incident's dispatch claim",
    ['after commit gate-broken', 'after commit slot-granted'],
    'work dispatching, builder ordered',
  ],
  [
    'gate',
    'after its launch is recorded, before admission',
    ['after commit gate-broken', 'after write receipt.json'],
    'work dispatching, builder ordered',
  ],
  ['gate', 'after an outbox commit, before Kanboard has it', ['after commit gate-broken'], 'work queued', true],
  ['gate', 'after the install, before signing', ['after commit installed'], 'work verifying, install finished'],
  [
    'gate',
    'after verifying the artifact, before provisional resolution',
    ['before commit artifact-verified'],
    'work verifying, install finished, signed',
  ],
  [
    'task',
    "after the owner's feedback, before the proposal worker is admitted",
    ['after commit reject-with-feedback'],
    'run resolving, proposer reported',
  ],
  [
    'gate',
    "after the run resumes, before the gate's result",
    ['after commit gate-repaired', 'before commit gated'],
    'work verifying, install finished, signed, verified',
  ],
].map(([path, says, moments, stored, kanboard = false], index) => ({
  boundary: index + 1,
  path,
  says,
  moments,
  stored,
  kanboard,
}));

export const uncrashed = Object.keys(paths).map((path) => ({ path, says: `the ${path} is wrong`, moments: [] }));
