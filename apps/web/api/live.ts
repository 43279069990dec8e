// Keeps the page current. The stream says only that something changed; whatever is on show is then read again.
import { createParser } from 'eventsource-parser';
import { atom } from '../atom.ts';
import { Problem, readText, request } from './client.ts';
import { cache, LIVE } from './queries.ts';

export type Connection =
  | { readonly is: 'opening' | 'live' | 'signed-out' }
  | { readonly is: 'lost'; readonly lastGood: number | null };

export const connection = atom<Connection>({ is: 'opening' });

const RECONNECT_MS = 1_000;
/** The collector sends a comment every 15 s, so a longer silence is a connection that died without a word. */
const SILENCE_MS = 20_000;
const BETWEEN_READS_MS = 50;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

let stale = false;
let reading = false;

/** However fast changes come, one round of reads is in flight, and one more follows the last change. */
export async function refresh(): Promise<void> {
  stale = true;
  if (reading) return;
  reading = true;
  while (stale) {
    // A first read that is under way is not restarted, and may have missed the change.
    stale = cache.isFetching({ queryKey: [LIVE], predicate: ({ state }) => state.data === undefined }) > 0;
    await cache.invalidateQueries({ queryKey: [LIVE] });
    await pause(BETWEEN_READS_MS);
  }
  reading = false;
}

export async function followChanges(): Promise<never> {
  let lastGood: number | null = null;
  for (;;) {
    const failure = await listen(() => (lastGood = Date.now())).catch((error: unknown) => error);
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
      continue;
    }
    const refused = failure instanceof Problem && failure.status === 401;
    connection.set(refused ? { is: 'signed-out' } : { is: 'lost', lastGood });
    await pause(RECONNECT_MS);
  }
}

async function listen(onSignOfLife: () => void): Promise<void> {
  const ending = new AbortController();
  const { signal } = ending;
  const end = (): void => ending.abort();
  let watchdog = setTimeout(end, SILENCE_MS);
  addEventListener('offline', end, { signal });
  // A browser allows six connections to one host, so a tab that nobody looks at gives its own back.
  document.addEventListener('visibilitychange', () => document.hidden && end(), { signal });
  try {
    const response = await request('/events', { signal });
    onSignOfLife();
    connection.set({ is: 'live' });
    void cache.invalidateQueries({ predicate: ({ state }) => state.status === 'error' });
    void refresh();
    const parser = createParser({ onEvent: () => void refresh() });
    await readText(response, (text) => {
      onSignOfLife();
      clearTimeout(watchdog);
      watchdog = setTimeout(end, SILENCE_MS);
      parser.feed(text);
    });
  } finally {
    clearTimeout(watchdog);
    end();
  }
}
