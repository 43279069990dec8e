export * from './item.ts';
export * from './present.ts';
export type { Listing } from './listing.ts';
export * from './bare.ts';
