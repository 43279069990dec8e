import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export function emptyHome() {
  const home = mkdtempSync(join(tmpdir(), 'pawl-control-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  return home;
}

/** A loopback server that takes one token and answers with `handle`, which by default says which server it is. */
export async function startApi(
  token: string,
  handle = (_request, response) => response.end(JSON.stringify({ token })),
) {
  const server = createServer((request, response) => {
    api.requests.push(request.url);
    if (request.headers.authorization === `Bearer ${api.token}`) api.handle(request, response);
    else response.writeHead(401).end('not JSON');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const api = {
    token,
    handle,
    requests: [],
    url: `http://127.0.0.1:${port}`,
    announce(home: string) {
      writeFileSync(join(home, 'token'), `${api.token}\n`);
      writeFileSync(join(home, 'control-api.port'), `${port}\n`);
      return api;
    },
    /** Cuts every connection from now on. The port stays taken, so no other test's server can get it. */
    die() {
      server.on('connection', (socket) => socket.destroy());
      server.closeAllConnections();
    },
  };
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return api;
}
