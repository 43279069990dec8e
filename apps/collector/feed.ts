// What has changed, for whoever is watching. A notice carries no facts: its reader asks for them.

export type Notice =
  | { readonly type: 'item' | 'desk'; readonly id: string; readonly revision: number }
  /** Something in `GET /state` other than an item or the desk. */
  | { readonly type: 'panels' };

export interface Feed {
  publish(notice: Notice): void;
  /** Returns the way to stop. */
  subscribe(listener: (notice: Notice) => void): () => void;
}

export function createFeed(): Feed {
  const listeners = new Set<(notice: Notice) => void>();
  return {
    publish: (notice) => listeners.forEach((listener) => listener(notice)),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

const PACE_MS = 1_000;

/** For notices that may come in a storm. The first goes at once, and then only the last of each second about an id. */
export function paced(feed: Feed): (notice: Notice & { readonly id: string }) => void {
  let waiting: Map<string, Notice> | null = null;
  function pause(): void {
    const held = (waiting = new Map<string, Notice>());
    setTimeout(() => {
      waiting = null;
      if (held.size > 0) pause();
      held.forEach((notice) => feed.publish(notice));
    }, PACE_MS).unref();
  }
  return (notice) => {
    if (waiting) return void waiting.set(notice.id, notice);
    pause();
    feed.publish(notice);
  };
}
