export { runGroup, type Command, type Exit } from './group.ts';
export { identify, isAlive, signalGroup, signalProcess, type Identity } from './identity.ts';
export { processLauncher } from './launcher.ts';
