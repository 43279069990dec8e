import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * Stands between a client and Kanboard. Once Kanboard has carried out a request, `after` is given its calls,
 * and the reply is lost if it returns true. While `down` is set, nothing gets through.
 */
export async function startRelay(target) {
  const relay = { url: '', down: false, requests: [], after: (_calls) => false, close: () => {} };
  const server = createServer(async (request, response) => {
    try {
      const body = await text(request);
      if (relay.down) return void response.destroy();
      const calls = JSON.parse(body);
      relay.requests.push(calls);
      const answer = await fetch(target, {
        method: 'POST',
        headers: { authorization: request.headers.authorization },
        body,
      });
      const reply = await answer.text();
      if (relay.after(calls)) response.destroy();
      else response.writeHead(answer.status).end(reply);
    } catch {
      response.destroy();
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  relay.url = `http://127.0.0.1:${server.address().port}/jsonrpc.php`;
  relay.close = () => server.close().closeAllConnections();
  return relay;
}

export const calling = (calls, method) => calls.some((call) => call.method === method);
