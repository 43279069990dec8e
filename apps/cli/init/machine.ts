// What `init` takes from this machine: agents with their logins, and a port.
import { createServer } from 'node:net';
import { resolvePath, tagOf } from '../../../adapters/config/locate.ts';
import { vendors, type Vendor } from '../../../adapters/agents/vendors.ts';
import { isInstalled, isLoggedIn } from '../installed.ts';

export interface FoundAgent {
  readonly kind: Vendor;
  readonly home: string;
  readonly loggedIn: boolean;
}

export function installedAgents(): FoundAgent[] {
  return (Object.keys(vendors) as Vendor[])
    .filter((kind) => isInstalled(kind))
    .map((kind) => {
      const chosen = process.env[vendors[kind].homeVariable];
      const home = chosen ? resolvePath('.', chosen) : vendors[kind].usualHome;
      return { kind, home, loggedIn: isLoggedIn(kind, resolvePath('.', home)) };
    });
}

const isFree = (port: number): Promise<boolean> =>
  new Promise((answer) => {
    const server = createServer().once('error', () => answer(false));
    server.listen(port, '127.0.0.1', () => server.close(() => answer(true)));
  });

/** Starts from the config's path, so that two projects differ even when neither is running. */
export async function freePort(file: string): Promise<number> {
  const first = 20_000 + (tagOf(file) % 9_000);
  for (let port = first; port < first + 1_000; port++) if (await isFree(port)) return port;
  throw new Error(`No port from ${first} to ${first + 999} is free on 127.0.0.1.`);
}
