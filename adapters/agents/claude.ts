// Claude Code, run as `claude --print --output-format stream-json`.
import { homedir } from 'node:os';
import * as z from 'zod';
import type { AgentRole, Usage } from '../../core/attempt/index.ts';
import type { Assignment, Plan, Transcript } from './agent.ts';
import { clip, cutShort, failure, parseJson, validate } from './answer.ts';
import { deniedAround, foldersOf, realPath } from './fence.ts';
import { type Caller, failedStart, providerFailure, type Trouble, troubleIn } from './provider.ts';
import { outputSchema, parseOutput } from './schema.ts';
import { authorize } from './selection.ts';
import { loginCommand, variablesFor } from './vendors.ts';

/** Every shell command runs without asking, and only inside Claude Code's own sandbox. */
const sandbox = {
  enabled: true,
  failIfUnavailable: true,
  autoAllowBashIfSandboxed: true,
  allowUnsandboxedCommands: false,
};

/** The sandbox binds only shell commands. The file tools obey the rules, where a denial beats every allowance. */
function safe({ workspace, fence }: Assignment, home: string): string {
  const open = [...fence.readable, ...foldersOf(home, ['local', 'skills', 'plugins'])];
  // The Read tool is how an agent gets the rest of a long output, which is saved under `projects`.
  const spared = [...open, realPath(workspace), ...foldersOf(home, ['projects'])];
  return JSON.stringify({
    sandbox: { ...sandbox, filesystem: { denyRead: fence.hidden, allowRead: open } },
    // In a rule, an absolute path starts with two slashes.
    permissions: { deny: deniedAround(fence.hidden, spared).map((path) => `Read(/${path})`) },
  });
}

export function claude(assignment: Assignment): Plan {
  const { role, selection, settings } = assignment;
  const home = authorize(assignment);
  const selecting = variablesFor('claude', home);
  return {
    env: {
      // The usual home is found through HOME, which the agent's own `env` must then not move.
      ...(Object.keys(selecting).length > 0 ? selecting : { HOME: homedir() }),
      // Otherwise "@/any/path" in a brief, even in a monitor's text, would send that file to the model.
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    },
    withhold:
      /^(?:ANTHROPIC_(?:API_KEY|AUTH_TOKEN)|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:OAUTH_TOKEN|EFFORT_LEVEL|USE_(?:BEDROCK|VERTEX|FOUNDRY)))$/,
    argv: [
      ...(settings.argv ?? ['claude']),
      // It reads a prompt that starts with a slash as a command, and a title may well be "/login returns 500".
      'Your brief follows.',
      '--print',
      '--verbose',
      '--output-format',
      'stream-json',
      '--json-schema',
      JSON.stringify(outputSchema(role)),
      ...(selection.model === null ? [] : ['--model', selection.model]),
      ...(selection.effort === null ? [] : ['--effort', selection.effort]),
      // A workspace's settings can name hooks, servers and keys, and an agent may have written them.
      '--setting-sources',
      'user',
      '--strict-mcp-config',
      ...(selection.unsafe
        ? ['--dangerously-skip-permissions']
        : ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash', '--settings', safe(assignment, home)]),
    ],
    transcript: transcript(role, { ...selection, login: loginCommand('claude', home) }),
  };
}

const block = z.object({
  type: z.string(),
  text: z.string().default(''),
  name: z.string().default(''),
  input: z.record(z.string(), z.unknown()).default({}),
  content: z.union([z.string(), z.array(z.object({ text: z.string().default('') }))]).catch(''),
});

const tokens = z.number().nonnegative().default(0);

const closing = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).catch([]),
  structured_output: z.unknown().optional(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().nonnegative().nullish(),
  modelUsage: z
    .record(
      z.string(),
      z.object({
        inputTokens: tokens,
        cacheReadInputTokens: tokens,
        cacheCreationInputTokens: tokens,
        outputTokens: tokens,
      }),
    )
    .catch({}),
});
type Closing = z.infer<typeof closing>;

const event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('system'),
    subtype: z.string(),
    session_id: z.string().max(200).optional(),
    error_status: z.number().nullish(),
    error: z.string().catch(''),
  }),
  z.object({
    type: z.literal(['assistant', 'user']),
    error: z.unknown().optional(),
    message: z.object({ content: z.array(block).catch([]) }),
  }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().nullish() }),
  }),
  closing,
]);

function troubleOf(status: number | null | undefined, message: string): Trouble {
  if (status === 429) return 'rate-limit';
  if (status === 401 || status === 403) return 'login';
  return (status ?? 0) >= 500 ? 'outage' : troubleIn(message);
}

function transcript(role: AgentRole, caller: Caller): Transcript {
  /** The closing event, unless the conversation went on after it. */
  let final: Closing | null = null;
  /** The last failed request, unless the agent has got on since. */
  let error: { readonly status: number | null; readonly message: string } | null = null;
  let resetsAt: number | null = null;
  let usage: Usage | null = null;
  let thread: string | null = null;

  function follow(next: z.infer<typeof event>): string {
    switch (next.type) {
      case 'system':
        if (next.subtype === 'api_retry') {
          const message = `Retrying a request: ${next.error_status ?? 'no connection'} (${next.error})`;
          error = { status: next.error_status ?? null, message };
          return message;
        }
        if (next.subtype !== 'init') return '';
        thread = next.session_id ?? null;
        return `Session ${thread}`;
      case 'assistant':
      case 'user': {
        const message = next.message.content.map(describe).filter(Boolean).join('\n');
        if (next.type === 'assistant') error = next.error ? { status: null, message } : null;
        final = null;
        return message;
      }
      case 'rate_limit_event': {
        const { status, resetsAt: seconds } = next.rate_limit_info;
        resetsAt = status === 'rejected' && seconds ? seconds * 1_000 : null;
        return '';
      }
      case 'result':
        [final, usage] = [next, usageOf(next)];
        return '';
    }
  }

  return {
    line(text) {
      const value = text === null ? undefined : parseJson(text);
      const parsed = event.safeParse(value);
      if (parsed.success) return follow(parsed.data);
      // Claude Code has many more kinds of event, none of which bears on the result.
      if (value !== undefined) return '';
      final = null;
      return text === null ? '(an event too long to show)' : clip(text, 2_000);
    },
    answer(exit, stderr) {
      const refused = error && providerFailure(troubleOf(error.status, error.message), caller, error.message, resetsAt);
      if (exit.timedOut && refused) return refused;
      const stopped = cutShort(exit);
      if (stopped) return stopped;
      if (final === null) {
        return thread === null
          ? failedStart(caller, exit.code, stderr)
          : failure('interrupted', 'Claude Code stopped in the middle of its turn.', stderr);
      }
      const said = final.result ?? final.errors.join('\n');
      if (final.subtype === 'error_max_structured_output_retries') {
        return failure('invalid-result', 'The agent kept answering in the wrong form.', said);
      }
      if (final.subtype.startsWith('error_max_')) return providerFailure('exhausted', caller, said, null);
      // A failed login and a rate limit both close with the subtype `success`.
      if (final.is_error || final.subtype !== 'success') {
        return providerFailure(troubleOf(final.api_error_status, said), caller, said, resetsAt);
      }
      // It also closes with success when the stream was cut just after the answer.
      if (refused) return refused;
      if (exit.code !== 0)
        return failure('invalid-result', `Claude Code exited with ${exit.code} after its turn.`, stderr);
      if (final.structured_output === undefined)
        return failure('invalid-result', 'The turn ended with no result.', said);
      return validate(role, parseOutput(JSON.stringify(final.structured_output)));
    },
    spending: () => ({ usage, thread }),
  };
}

/** `modelUsage` includes subagents, which `usage` does not. Cached input is counted, as it is for Codex. */
function usageOf({ modelUsage, total_cost_usd }: Closing): Usage | null {
  const models = Object.values(modelUsage);
  if (models.length === 0) return null;
  return {
    inputTokens: models.reduce(
      (sum, m) => sum + m.inputTokens + m.cacheReadInputTokens + m.cacheCreationInputTokens,
      0,
    ),
    outputTokens: models.reduce((sum, m) => sum + m.outputTokens, 0),
    costUsd: total_cost_usd ?? null,
  };
}

function describe({ type, text, name, input, content }: z.infer<typeof block>): string {
  if (type === 'tool_use') {
    return typeof input.command === 'string' ? `$ ${input.command}` : `${name} ${clip(JSON.stringify(input), 2_000)}`;
  }
  if (type !== 'tool_result') return text;
  return clip(typeof content === 'string' ? content : content.map((part) => part.text).join('\n'), 8_000).trimEnd();
}
