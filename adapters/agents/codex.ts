// The Codex CLI, run as `codex exec --json`.
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentRole, Usage } from '../../core/attempt/index.ts';
import type { Assignment, Plan, Transcript } from './agent.ts';
import { clip, cutShort, failure, parseJson, validate } from './answer.ts';
import { deniedAround, foldersOf, realPath } from './fence.ts';
import { type Caller, failedStart, providerFailure, resetIn, troubleIn } from './provider.ts';
import { outputSchema, parseOutput } from './schema.ts';
import { authorize } from './selection.ts';
import { loginCommand } from './vendors.ts';

const set = (key: string, value: unknown): string[] => ['-c', `${key}=${JSON.stringify(value)}`];

/**
 * `--sandbox` cannot deny a read, so safe mode is a permission profile. Inside a denied folder, Codex opens only what
 * is writable. The profile is one value, since a path's dots would split a `-c` key.
 */
function profile({ workspace, fence }: Assignment, home: string): string {
  const tools = foldersOf(home, ['tmp', 'packages', 'skills', 'plugins']);
  const denied = deniedAround(fence.hidden, [...fence.readable, ...tools]);
  const paths = [
    ...denied.map((path) => `${JSON.stringify(path)}="deny"`),
    `${JSON.stringify(realPath(workspace))}="write"`,
  ];
  return `{extends=":workspace",network={enabled=true},filesystem={${paths.join(',')}}}`;
}

/**
 * With its network simply off, Codex denies socket calls, and so a test can neither listen on loopback nor use Node's
 * `execSync`. Behind its proxy, a command gets a loopback of its own and reaches no host.
 */
const safe = (assignment: Assignment, home: string): string[] =>
  [
    set('default_permissions', 'pawl'),
    ['-c', `permissions.pawl=${profile(assignment, home)}`],
    set('approval_policy', 'never'),
    ['--enable', 'network_proxy'],
    // A command that the owner once chose to always allow would run outside the sandbox.
    '--ignore-rules',
  ].flat();

export function codex(assignment: Assignment): Plan {
  const { role, selection, settings, workspace, scratch } = assignment;
  const schemaFile = join(scratch, 'result.schema.json');
  const home = authorize(assignment);
  return {
    // Codex ends a command that asks for a blocked host, and even `npm test` would ask whether npm is up to date.
    env: { CODEX_HOME: home, npm_config_update_notifier: 'false' },
    withhold: /^(?:CODEX_(?:API_KEY|ACCESS_TOKEN)|OPENAI_(?:API_KEY|ORGANIZATION|PROJECT))$/,
    argv: [
      ...(settings.argv ?? ['codex']),
      'exec',
      '--json',
      '--cd',
      workspace,
      '--output-schema',
      schemaFile,
      ...(selection.model === null ? [] : ['--model', selection.model]),
      ...(selection.effort === null ? [] : set('model_reasoning_effort', selection.effort)),
      // With no sandbox named, the account's own settings would choose one.
      ...(selection.unsafe ? ['--dangerously-bypass-approvals-and-sandbox'] : safe(assignment, home)),
      // The AGENTS.md in a reviewer's workspace is part of the change, so it must not instruct the reviewer.
      ...(role === 'reviewer' ? set('project_doc_max_bytes', 0) : []),
      '-',
    ],
    files: { [schemaFile]: JSON.stringify(outputSchema(role)) },
    transcript: transcript(role, { ...selection, login: loginCommand('codex', home) }),
  };
}

const item = z.object({
  type: z.string(),
  text: z.string().default(''),
  message: z.string().default(''),
  command: z.string().default(''),
  aggregated_output: z.string().default(''),
  exit_code: z.number().nullish(),
  changes: z.array(z.object({ path: z.string(), kind: z.string() })).default([]),
});

const count = z.number().nonnegative().nullable().catch(null);

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string().max(200) }),
  z.object({ type: z.literal('turn.started') }),
  z.object({ type: z.literal(['item.started', 'item.updated', 'item.completed']), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: count, output_tokens: count }).nullish(),
  }),
]);

/** Items that may follow the final message without being further work. Codex closes its to-do list as a turn ends. */
const asides = new Set(['reasoning', 'todo_list', 'error']);

function transcript(role: AgentRole, caller: Caller): Transcript {
  let turn: 'none' | 'open' | 'completed' | 'failed' = 'none';
  /** The last message, unless something came after it. */
  let message: string | null = null;
  /** The last error, unless the agent has got on since. */
  let error: string | null = null;
  let usage: Usage | null = null;
  let thread: string | null = null;

  function follow(next: z.infer<typeof event>): string {
    switch (next.type) {
      case 'thread.started':
        thread = next.thread_id;
        return `Thread ${thread}`;
      case 'turn.started':
        [turn, message] = ['open', null];
        return '';
      case 'item.updated':
        return '';
      case 'item.started':
      case 'item.completed': {
        const done = next.type === 'item.completed';
        if (!asides.has(next.item.type)) {
          message = done && turn === 'open' && next.item.type === 'agent_message' ? next.item.text : null;
          error = null;
        }
        return describe(next.item, done);
      }
      case 'error':
        [error, message] = [next.message, null];
        return `Error: ${error}`;
      case 'turn.failed':
        [turn, error] = ['failed', next.error.message];
        return 'The turn failed.';
      case 'turn.completed':
        turn = 'completed';
        // The cached and the reasoning tokens are already part of these two. Codex gives no price.
        if (next.usage)
          usage = { inputTokens: next.usage.input_tokens, outputTokens: next.usage.output_tokens, costUsd: null };
        return '';
    }
  }

  return {
    line(text) {
      const parsed = event.safeParse(text === null ? undefined : parseJson(text));
      if (parsed.success) return follow(parsed.data);
      // What could not be read may have been a later message.
      if (turn === 'open') message = null;
      return text === null ? '(an event too long to show)' : clip(text, 2_000);
    },
    answer(exit, stderr) {
      // Codex waits for the network without end, so an outage can look like slow work.
      if (error !== null && (turn === 'failed' || (turn === 'open' && !exit.signal) || exit.timedOut)) {
        return providerFailure(troubleIn(error), caller, error, resetIn(error, exit.at));
      }
      const stopped = cutShort(exit);
      if (stopped) return stopped;
      if (turn === 'none') return failedStart(caller, exit.code, stderr);
      // It answers SIGTERM and SIGINT with exit 1 and no closing event.
      if (turn === 'open') return failure('interrupted', 'Codex stopped in the middle of its turn.', stderr);
      if (exit.code !== 0) return failure('invalid-result', `Codex exited with ${exit.code} after its turn.`, stderr);
      if (message === null) return failure('invalid-result', 'The turn did not end with a message.');
      const value = parseOutput(message);
      return value === undefined
        ? failure('invalid-result', 'The final message is not JSON.', message)
        : validate(role, value);
    },
    spending: () => ({ usage, thread }),
  };
}

function describe(entry: z.infer<typeof item>, done: boolean): string {
  if (!done) return entry.type === 'command_execution' ? `$ ${entry.command}` : '';
  switch (entry.type) {
    case 'agent_message':
    case 'reasoning':
      return entry.text;
    case 'command_execution':
      return `${clip(entry.aggregated_output, 8_000).trimEnd()}${entry.exit_code ? `\n(exit ${entry.exit_code})` : ''}`;
    case 'file_change':
      return entry.changes.map(({ kind, path }) => `${kind} ${path}`).join('\n');
    case 'error':
      return `Warning: ${entry.message}`;
    default:
      return `(${entry.type})`;
  }
}
