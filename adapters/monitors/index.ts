export { followJournal, mayNotRead, type Position } from './follow.ts';
export { receive, type Hook } from './hooks.ts';
export { digest, observe, type Lens, type Sighting } from './observe.ts';
export { readProbe } from './probes.ts';
export { IntakeError, type Reading, type Report } from './report.ts';
export { repositoryOf, unknownRepository, type Repository } from './repository.ts';
export { scrub } from './scrub.ts';
