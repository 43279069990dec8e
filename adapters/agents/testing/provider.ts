// A scripted model behind the two APIs that the real CLIs speak: OpenAI's Responses and Anthropic's Messages.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** What the model does with one request. */
export type Turn =
  | { run: string }
  | { tool: string; input: unknown }
  | { say: string; cut?: boolean }
  | { answer: unknown; cut?: boolean }
  | { status: number; error?: object; headers?: Record<string, string> };

const responses = (turn, n) => {
  const item =
    'run' in turn
      ? {
          type: 'function_call',
          call_id: `call_${n}`,
          name: 'exec_command',
          arguments: JSON.stringify({ cmd: turn.run, login: false, yield_time_ms: 30_000 }),
        }
      : {
          type: 'message',
          role: 'assistant',
          content: [{ type: 'output_text', text: turn.say ?? JSON.stringify(turn.answer) }],
        };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return [
    { type: 'response.created', response: { id: `resp_${n}` } },
    { type: 'response.output_item.done', output_index: 0, item: { id: `item_${n}`, ...item } },
    { type: 'response.completed', response: { id: `resp_${n}`, usage } },
  ];
};

const messages = (turn, n, { model }) => {
  const [name, input] =
    'run' in turn ? ['Bash', { command: turn.run }] : [turn.tool ?? 'StructuredOutput', turn.input ?? turn.answer];
  const [content_block, delta, stop_reason] =
    'say' in turn
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: turn.say }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${n}`, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
          'tool_use',
        ];
  const usage = { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 1 };
  return [
    {
      type: 'message_start',
      message: { id: `msg_${n}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 20 } },
    { type: 'message_stop' },
  ];
};

const apis = { '/v1/responses': responses, '/v1/messages': messages };

/** Listens on a Unix socket. `requests` gathers each request for a model, with the key that it carried. */
export async function startProvider(socket: string, script: (body: unknown, n: number) => Turn) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const api = request.method === 'POST' && apis[request.url.split('?')[0]];
    if (!api) return response.writeHead(404).end();
    const body = await json(request);
    const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', '');
    const n = requests.push({ key, body }) - 1;
    const turn = script(body, n);
    if ('status' in turn) {
      response.writeHead(turn.status, { 'content-type': 'application/json', ...turn.headers });
      return response.end(JSON.stringify({ type: 'error', error: turn.error ?? { message: 'Scripted failure' } }));
    }
    const events = api(turn, n, body).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (turn.cut) response.write(events.slice(0, api === messages ? -2 : -1).join(''), () => response.destroy());
    else response.end(events.join(''));
  });
  await once(server.listen(socket), 'listening');
  return {
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
