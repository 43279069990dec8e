export type { Ladder, LadderEvent } from './allowance.ts';
export { ladder, withLadder } from './ladder.ts';
export { LADDER } from './protocol.ts';
export { question, type Question, type QuestionEvent } from './question.ts';
export * from './rungs.ts';
export { listQuestion, viewQuestion, type QuestionSnapshot } from './view.ts';
