// Live changes. Nothing is replayed: a client reads what it shows after `ready`, and again when a notice names it.
import { streamSSE, type SSEStreamingApi } from 'hono/streaming';
import type { Notice } from '../../feed.ts';
import type { Hub } from '../../hub.ts';
import { route, type Routes } from '../route.ts';

const HEARTBEAT_MS = 15_000;

/** A client that is behind on more items than this is cut off. It has less to read if it starts afresh. */
export const MAX_BEHIND = 10_000;

type Message = Notice | { readonly type: 'ready' | 'heartbeat' };
type Client = Pick<SSEStreamingApi, 'write' | 'abort' | 'aborted' | 'onAbort'>;

/** Writes no faster than the client reads. Meanwhile a later notice about an item takes the place of an earlier one. */
export async function relay({ feed, closing }: Pick<Hub, 'feed' | 'closing'>, client: Client): Promise<void> {
  const unsent = new Map<string, Message>();
  let wake = (): void => {};
  const rouse = (): void => wake();

  function post(message: Message): void {
    unsent.set('id' in message ? `id ${message.id}` : message.type, message);
    if (unsent.size > MAX_BEHIND) client.abort();
    wake();
  }

  const unsubscribe = feed.subscribe(post);
  const heartbeat = setInterval(post, HEARTBEAT_MS, { type: 'heartbeat' });
  closing.addEventListener('abort', rouse);
  client.onAbort(() => {
    unsubscribe();
    wake();
  });
  post({ type: 'ready' });

  while (!client.aborted && !closing.aborted) {
    const frames = [...unsent.values()].map((message) => `data: ${JSON.stringify(message)}\n\n`);
    unsent.clear();
    await (frames.length > 0 ? client.write(frames.join('')) : new Promise<void>((resolve) => (wake = resolve)));
  }
  unsubscribe();
  clearInterval(heartbeat);
  closing.removeEventListener('abort', rouse);
}

export const eventRoutes: Routes = (api, hub) => {
  const answers = { 200: ['Each message is `{type, id?, revision?}`.', 'text/event-stream'] } as const;
  route(api, 'get', '/events', { summary: 'Live changes', answers }, (c) =>
    streamSSE(c, (client) => relay(hub, client)),
  );
};
