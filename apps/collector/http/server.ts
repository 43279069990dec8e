import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { layoutOf, reachable, type Config } from '../../../adapters/config/index.ts';
import { jot, readJson } from '../../runner/files.ts';
import type { Api } from './route.ts';

/** How long the requests under way have to finish, at close. */
const GRACE_MS = 3_000;

export interface Listening {
  readonly port: number;
  readonly url: string;
  readonly close: () => Promise<void>;
}

export const bracketed = (host: string): string => (host.includes(':') ? `[${host}]` : host);

/** Where any free port will do, the last one is tried first, so that open boards and sent links outlive a restart. */
export async function listenAgain(api: Api, address: Config['listen'], home: string): Promise<Listening> {
  const { lastPort } = layoutOf(home);
  const port = address.port || (readJson<number>(lastPort) ?? 0);
  const server = await listen(api, { ...address, port }).catch(() => listen(api, address));
  jot(lastPort, server.port);
  return server;
}

async function listen(api: Api, { host, port: wanted }: Config['listen']): Promise<Listening> {
  const answer = getRequestListener(api.fetch);
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(wanted, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`Cannot listen on ${bracketed(host)}:${wanted} (${cause.code}). Set another \`listen\`.`, {
      cause,
    });
  });
  const { port } = server.address() as AddressInfo;

  async function close(): Promise<void> {
    // A connection that is kept alive falls idle only when its answer ends, and nothing announces that.
    const sweep = setInterval(() => server.closeIdleConnections(), 20);
    const cutOff = setTimeout(() => server.closeAllConnections(), GRACE_MS);
    await once(server.close(), 'close');
    clearInterval(sweep);
    clearTimeout(cutOff);
  }

  return { port, url: `http://${bracketed(reachable(host))}:${port}`, close };
}
