// Who may start an attempt now. Every attempt of an agent asks afresh, so no role slips past a limit.
import { DAY_MS, dayOf } from '../time.ts';
import type { Desk, DeskEvent, SlotRequest } from './context.ts';
import type { Wait } from './protocol.ts';

const busy: Wait = { why: 'busy', until: null };

export function leaveSlot(desk: Desk, { item }: { item: string }): Desk {
  const others = (request: SlotRequest): boolean => request.item !== item;
  return { ...desk, seated: desk.seated.filter(others), line: desk.line.filter(others) };
}

export function joinLine(desk: Desk, event: DeskEvent<'slot-wanted'>): Desk {
  const { actor: machine, item, ticket, rank, metered, account, urgent } = event;
  const place = desk.line.findLastIndex((ahead) => ahead.rank <= rank) + 1;
  return {
    ...desk,
    line: desk.line.toSpliced(place, 0, { machine, item, ticket, rank, metered, account, urgent, wait: null }),
  };
}

export function closeAccount(desk: Desk, { account, until }: DeskEvent<'account-limited'>): Desk {
  if (desk.closed.some((closure) => closure.account === account && closure.until >= until)) return desk;
  return { ...desk, closed: [...desk.closed.filter((closure) => closure.account !== account), { account, until }] };
}

export const reopenAccounts = (desk: Desk): Desk => ({ ...desk, closed: [] });

export function countTokens(desk: Desk, { at, tokens }: DeskEvent<'tokens-spent'>): Desk {
  const spent = spentOn(desk, at);
  return { ...desk, spent: { ...spent, tokens: spent.tokens + tokens } };
}

/** Walks the line in order, seating whoever can go and noting why the others cannot. */
export function allotSlots(before: Desk, event: DeskEvent): Desk {
  const closed = before.closed.filter(({ until }) => until > event.at);
  let desk: Desk = { ...before, closed, spent: spentOn(before, event.at) };
  const line: SlotRequest[] = [];
  for (const request of before.line) {
    const wait = waitFor(request, desk, event);
    if (wait === null) desk = seat(desk, request);
    else
      line.push(wait.why === request.wait?.why && wait.until === request.wait.until ? request : { ...request, wait });
  }
  return { ...desk, line };
}

/** When the earliest wait in the line lapses by itself. */
export function nextLapse({ line }: Desk): number | null {
  const earliest = line.reduce((soonest, { wait }) => Math.min(soonest, wait?.until ?? Infinity), Infinity);
  return earliest === Infinity ? null : earliest;
}

/** A clock that is set back opens no fresh budget. */
export function spentOn({ spent }: Desk, at: number): Desk['spent'] {
  const day = dayOf(at);
  return day > spent.day ? { day, attempts: 0, tokens: 0 } : spent;
}

function waitFor(request: SlotRequest, { closed, spent, seated }: Desk, { policy }: DeskEvent): Wait | null {
  const closure = closed.find(({ account }) => account === request.account);
  if (closure) return { why: 'account-limited', until: closure.until };

  const { attempts, tokens } = policy.budget;
  const exhausted = spent.attempts >= (attempts ?? Infinity) || spent.tokens >= (tokens ?? Infinity);
  if (request.metered && exhausted) return { why: 'budget-spent', until: (spent.day + 1) * DAY_MS };

  const slots = policy.slots + (request.urgent ? policy.fixes.slots : 0);
  return seated.length < slots ? null : busy;
}

function seat(desk: Desk, request: SlotRequest): Desk {
  const attempts = desk.spent.attempts + (request.metered ? 1 : 0);
  return { ...desk, seated: [...desk.seated, { ...request, wait: null }], spent: { ...desk.spent, attempts } };
}
