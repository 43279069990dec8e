export * from './cost.ts';
export type * from './launcher.ts';
export * from './order.ts';
export * from './report.ts';
export * from './results.ts';
export * from './roles.ts';
export * from './record.ts';
