// Mutants that no behaviour can tell from the real table. `pawl check --mutants` fails if one of them is killed or gone.

const ALWAYS_A_WAY_OUT = 'Every reason has this way out. The guard is put on all recoveries alike.';

const recovery = (row: string): string => `work: needs-attention on ${row}: without the guard isWayOut`;

export const equivalents: Readonly<Record<string, string>> = {
  [recovery('answer if isWayOut and hasQuestion to queued')]: ALWAYS_A_WAY_OUT,
  [recovery('revise if isWayOut and builds and unlanded to queued')]: ALWAYS_A_WAY_OUT,
  [recovery('build if isWayOut and stoppedAtOperator to queued')]: ALWAYS_A_WAY_OUT,
  [recovery('diagnose if isWayOut to queued')]: ALWAYS_A_WAY_OUT,
  [recovery('resolve if isWayOut and noOpenChildren and leavesGatesAlone to resolved')]: ALWAYS_A_WAY_OUT,
  [recovery('force-deploy if isWayOut and wasBehind to approved')]:
    'An item is behind only while its reason is revision-mismatch, which has this way out.',
  'work: needs-attention, queued, dispatching, running on cue if lostDependency and cuedToWait to planned: without the guard cuedToWait':
    'The row before takes "go", and a parent sends only a cue that has changed, so never "lost" twice running.',
};
