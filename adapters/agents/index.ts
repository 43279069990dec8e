export type { AgentSettings, Answer, Assignment, Exit, Failure, Invocation, Reader, Spending } from './agent.ts';
export { SelectionError } from './agent.ts';
export { invocationOf } from './invocation.ts';
export { assembleBrief, type Brief, BriefError, type BriefSettings, type Source } from './brief.ts';
export type { Fence } from './fence.ts';
