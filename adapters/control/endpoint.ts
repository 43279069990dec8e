import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ControlError } from './errors.ts';

/** How to find a control API. With both a URL and a token (or token file), nothing in `home` is read. */
export interface Address {
  /** The folder that holds `control-api.port` and `token`. */
  readonly home?: string | undefined;
  /** Without a token it gives only the scheme, host and path: the port and the token still come from `home`. */
  readonly url?: string | undefined;
  /** The host that the port file refers to, where there is no URL. The default is 127.0.0.1. */
  readonly host?: string | undefined;
  /** A fixed credential. Without a URL the port file is still followed. */
  readonly token?: string | undefined;
  readonly tokenFile?: string | undefined;
}

export interface Endpoint {
  readonly origin: string;
  /** The path at which the API is mounted, with no trailing slash. */
  readonly prefix: string;
  readonly token: string;
}

/** Reads the port before the token. A collector writes them in the other order, so the token is never the older. */
export function locate({ home, url, host = '127.0.0.1', token, tokenFile }: Address): Endpoint {
  const inHome = (name: string): string => {
    if (home === undefined) throw new ControlError('unresolved', 'Give a home, or both a URL and a token.');
    return join(home, name);
  };
  const base = new URL(url ?? `http://${host.includes(':') ? `[${host}]` : host}`);
  if (url === undefined || (token ?? tokenFile) === undefined) {
    base.port = read(inHome('control-api.port'), 'port', (text) => /^[1-9]\d*$/.test(text) && Number(text) < 65_536);
  }
  return {
    origin: base.origin,
    prefix: base.pathname.replace(/\/$/, ''),
    token: token ?? read(tokenFile ?? inHome('token'), 'token', (text) => /^[!-~]+$/.test(text)),
  };
}

function read(path: string, what: string, valid: (text: string) => boolean): string {
  let text: string;
  try {
    text = readFileSync(path, 'utf8').trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    // A collector takes its port file away when it stops.
    const stopped = what === 'port' && code === 'ENOENT';
    throw new ControlError(
      'unresolved',
      stopped
        ? `No collector is running in ${dirname(path)}: it has no ${basename(path)}.`
        : `Cannot read ${path} (${code}).`,
    );
  }
  if (!valid(text)) throw new ControlError('unresolved', `${path} does not hold a ${what}.`);
  return text;
}
