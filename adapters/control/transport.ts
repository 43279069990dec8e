// Node's own HTTP client. A command or a runner makes only a request or two, and loading undici would take longer than they do.
import * as http from 'node:http';

/** A server closes a connection that has been idle for 5 s, and a request sent at that moment would be lost. */
const pooling = { keepAlive: true, timeout: 4_000 };

export interface Transport {
  /** Resolves once the head of the answer has come. */
  send(origin: string, options: http.RequestOptions, body: string | null): Promise<http.IncomingMessage>;
  /** Ends every connection, and makes no more. */
  close(): void;
}

export function openTransport(): Transport {
  const agents: Record<string, http.Agent> = {};
  let closed = false;
  return {
    async send(origin, options, body) {
      const { protocol } = new URL(origin);
      const { Agent, request } = protocol === 'https:' ? await import('node:https') : http;
      if (closed) throw new Error('the client is closed');
      const agent = (agents[protocol] ??= new Agent(pooling));
      return new Promise((resolve, reject) => {
        const sent = request(origin, { ...options, agent }, (response) => {
          // A refusal can come before the body has been read, and the server then cuts the connection.
          if (body !== null && response.statusCode! >= 300) sent.shouldKeepAlive = false;
          resolve(response);
        });
        sent.on('error', reject).end(body);
      });
    },
    close() {
      closed = true;
      for (const agent of Object.values(agents)) agent.destroy();
    },
  };
}
