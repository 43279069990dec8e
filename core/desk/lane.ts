// The release lane holds one item at a time, so what is landed and deployed is never raced by another of ours.
import type { Desk, DeskEvent, LaneRequest } from './context.ts';

export function leaveLane(desk: Desk, { item }: { item: string }): Desk {
  const laneLine = desk.laneLine.filter((request) => request.item !== item);
  return { ...desk, lane: desk.lane?.item === item ? null : desk.lane, laneLine };
}

export function joinLane(desk: Desk, { actor: machine, item, ticket, rollback }: DeskEvent<'lane-wanted'>): Desk {
  return { ...desk, laneLine: [...desk.laneLine, { machine, item, ticket, rollback, held: false }] };
}

export const recordVerified = (desk: Desk, { commit }: DeskEvent<'release-verified'>): Desk => ({
  ...desk,
  lastVerified: commit,
});

export const admitNext = (desk: Desk): Desk => admit(desk, () => false);

export const admitOnlyRollback = (desk: Desk): Desk => admit(desk, ({ rollback }) => !rollback);

function admit(desk: Desk, isHeld: (request: LaneRequest) => boolean): Desk {
  const lane = desk.lane ?? desk.laneLine.find((request) => !isHeld(request)) ?? null;
  const laneLine = desk.laneLine
    .filter((request) => request !== lane)
    .map((request) => (request.held === isHeld(request) ? request : { ...request, held: !request.held }));
  return { ...desk, lane, laneLine };
}
