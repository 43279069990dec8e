// The one client for a control API. A collector may come back on a new port with a new token at any moment, so the
// client caches where it last found the API and forgets that when a failure says so. It never repeats a request:
// only the caller knows whether that is safe.
import { type Calls, connect } from './connection.ts';
import { type Address, locate } from './endpoint.ts';
import { openTransport } from './transport.ts';

export interface ControlOptions extends Address {
  /** The default is 30 s. */
  readonly timeoutMs?: number | undefined;
}

export interface ControlClient extends Calls {
  /** Reads the files once, now, and gives `run` that one connection, whatever happens to the files or the cache. */
  poll<T>(run: (connection: Calls) => Promise<T>): Promise<T>;
  /** The generation of the cached connection, or null if the next call will read the files. */
  readonly generation: number | null;
  /** Ends every call and stream in progress. An idle client holds no process open, so this is optional. */
  close(): Promise<void>;
}

export function controlClient({ timeoutMs = 30_000, ...address }: ControlOptions): ControlClient {
  const transport = openTransport();
  let reads = 0;
  let cached: { readonly generation: number; readonly connection: Calls } | null = null;

  function fresh(): Calls {
    const generation = ++reads;
    // A late failure of an old connection says nothing about a newer one.
    const onLost = (): void => {
      if (cached?.generation === generation) cached = null;
    };
    cached = null;
    cached = { generation, connection: connect(locate(address), { transport, timeoutMs, onLost }) };
    return cached.connection;
  }

  const current = (): Calls => cached?.connection ?? fresh();

  return {
    get: async (path, options) => current().get(path, options),
    post: async (path, body, options) => current().post(path, body, options),
    text: async (path, options) => current().text(path, options),
    stream: async (path, options) => current().stream(path, options),
    events: async (path, options) => current().events(path, options),
    poll: async (run) => run(fresh()),
    get generation() {
      return cached?.generation ?? null;
    },
    close: async () => transport.close(),
  };
}
