import type { Letter } from '../machine/index.ts';
import type { Desk, LaneRequest, SlotRequest } from './context.ts';
import type { Answer } from './protocol.ts';

/** Tells each item whose standing changed. A request that is unchanged is the same object as before. */
export function answersFor(desk: Desk, before: Desk): Letter[] {
  const known = new Set([...before.seated, ...before.line]);
  const slots = [...desk.seated, ...desk.line].filter((request) => !known.has(request));

  const wasHeld = new Set(before.laneLine.filter(({ held }) => held).map(requestKey));
  const deferred = desk.laneLine.filter((request) => request.held !== wasHeld.has(requestKey(request)));
  const admitted = desk.lane !== null && desk.lane !== before.lane ? [desk.lane] : [];

  return [
    ...slots.map((request) => answer(request, slotAnswer(request))),
    ...admitted.map((lane) =>
      answer(lane, { type: 'lane-granted', ticket: lane.ticket, lastVerified: desk.lastVerified }),
    ),
    ...deferred.map((lane) => answer(lane, { type: 'lane-deferred', ticket: lane.ticket, held: lane.held })),
  ];
}

const requestKey = ({ item, ticket }: LaneRequest): string => `${ticket} ${item}`;

const slotAnswer = ({ ticket, wait }: SlotRequest): Answer =>
  wait === null ? { type: 'slot-granted', ticket } : { type: 'slot-deferred', ticket, wait };

const answer = ({ machine, item }: SlotRequest | LaneRequest, event: Answer): Letter => ({ machine, id: item, event });
