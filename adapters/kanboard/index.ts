export { Audit, type Repairs } from './audit.ts';
export { Board, type BoardStatus, type Following } from './board.ts';
export { workFormat } from './gaps.ts';
export { Kanboard, type KanboardOptions } from './kanboard.ts';
export { recover } from './recover.ts';
export { KanboardError } from './rpc.ts';
export { KanboardStore } from './store.ts';
