// One seat asks another to do something, through the database: seats need no route to each other.
import { randomUUID } from 'node:crypto';
import { coalesce } from './coalesce.ts';
import type { Ask } from './seats-schema.ts';

export class SeatLostError extends Error {
  override readonly name = 'SeatLostError';

  constructor(seat: string) {
    super(`The seat ${seat} is lost: it has not been heard from.`);
  }
}

type Answer = { readonly value?: unknown } | { readonly error: string };

export interface Errands {
  /** Waits out an outage, or a seat that is restarting. A request may be carried out more than once. */
  send(seat: string, request: unknown, signal?: AbortSignal): Promise<unknown>;
  serve(perform: (request: unknown) => Promise<unknown>): void;
  /** Takes up what has been asked of this seat, and what it has been answered. */
  look(): Promise<void>;
}

const POST = `insert into errands select $1, name, $3, $4 from seats where name = $2 on conflict do nothing`;
const OPEN = `
  select id, case when seat = $1 then request end as request, answer from errands
  where (seat = $1 and answer is null) or asker = $1`;

/** `insist` rejects only once the seat has closed. */
export function openErrands(me: string, insist: Ask, closed: AbortSignal): Errands {
  /** Each is told its answer, or null if its errand is gone. */
  const waiting = new Map<string, (answer: Answer | null) => void>();
  const performing = new Set<string>();
  let perform: ((request: unknown) => Promise<unknown>) | undefined;

  async function answer(id: string, performed: Promise<unknown>): Promise<void> {
    performing.add(id);
    const result = await performed.then(
      (value): Answer => ({ value }),
      (error: Error): Answer => ({ error: error.message }),
    );
    // If this seat closes first, its next life finds the errand still open.
    await insist('update errands set answer = $2 where id = $1', id, JSON.stringify(result)).catch(() => {});
  }

  const look = coalesce(async () => {
    const asked = [...waiting];
    const rows = await insist<{ id: string; request: string | null; answer: string | null }>(OPEN, me);
    const open = new Map(rows.map((row) => [row.id, row]));
    for (const id of performing) if (!open.has(id)) performing.delete(id);
    for (const { id, request } of rows) {
      if (perform && request !== null && !performing.has(id)) void answer(id, perform(JSON.parse(request)));
    }
    for (const [id, tell] of asked) {
      const text = open.get(id)?.answer;
      if (text !== null) tell(text === undefined ? null : (JSON.parse(text) as Answer));
    }
  });
  const lookSoon = (): void => void look().catch(() => {});

  async function exchange(seat: string, request: unknown, signal?: AbortSignal): Promise<Answer | null> {
    const id = randomUUID();
    const signals = signal ? [closed, signal] : [closed];
    const giveUp = (): void => waiting.get(id)?.({ error: `The seat ${seat} has not answered.` });
    await insist(POST, id, seat, me, JSON.stringify(request));
    try {
      return await new Promise((resolve) => {
        waiting.set(id, resolve);
        for (const each of signals) each.addEventListener('abort', giveUp);
        if (signals.some(({ aborted }) => aborted)) giveUp();
        lookSoon();
      });
    } finally {
      for (const each of signals) each.removeEventListener('abort', giveUp);
      waiting.delete(id);
      await insist('delete from errands where id = $1', id);
    }
  }

  return {
    look,
    serve(handler) {
      perform = handler;
      lookSoon();
    },
    async send(seat, request, signal) {
      // An errand also vanishes when it is the asker that was taken for lost.
      for (;;) {
        const answered = await exchange(seat, request, signal);
        if (answered && 'error' in answered) throw new Error(answered.error);
        if (answered) return answered.value;
        if ((await insist('select from seats where name = $1', seat)).length === 0) throw new SeatLostError(seat);
      }
    },
  };
}
