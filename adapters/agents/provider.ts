// Neither CLI has an exit code for a provider's refusal, so its message is all there is to go by.
import type { Selection } from '../../core/attempt/index.ts';
import type { Failure } from './agent.ts';
import { failure } from './answer.ts';

export type Trouble = 'rate-limit' | 'no-key' | 'no-login' | 'login' | 'exhausted' | 'outage' | 'other';

/** Whose attempt it is, and the command that logs that account in. */
export type Caller = Pick<Selection, 'cli' | 'account'> & { readonly login: string };

const signs: readonly (readonly [Trouble, RegExp])[] = [
  ['no-key', /missing environment variable/i],
  ['no-login', /not logged in|missing bearer/i],
  [
    'login',
    /status:? 40[13]\b|unauthorized|(?:log|sign) ?in again|run \/login|invalid api key|failed to authenticate/i,
  ],
  ['rate-limit', /too many requests|rate limit|usage limit|quota exceeded|out of credits|credit balance|spend cap/i],
  ['exhausted', /context window|prompt is too long|max_output_tokens|output token maximum/i],
  ['outage', /status:? 5\d\d\b|high demand|at capacity|overloaded|stream disconnected|connect|network|timed out/i],
];

export const troubleIn = (message: string): Trouble => signs.find(([, sign]) => sign.test(message))?.[0] ?? 'other';

export function providerFailure(
  trouble: Trouble,
  { cli, account, login }: Caller,
  message: string,
  resetsAt: number | null,
): Failure {
  const whose = `account ${account} of ${cli}`;
  const down = (sentence: string): Failure => failure('engine-down', sentence, message);
  switch (trouble) {
    case 'rate-limit':
      return failure('rate-limited', `The ${whose} is rate-limited.`, message, resetsAt);
    case 'no-key':
      return down(
        `Login missing: the ${whose} reads its key from a variable. Set it in \`agents.${cli}.envFile\`, under a name that Pawl does not withhold, then retry.`,
      );
    case 'no-login':
      return down(`Login missing: the ${whose} has none. Run \`${login}\`, then retry.`);
    case 'login':
      return down(`Login failed: the ${whose} was refused, and may have expired. Run \`${login}\`, then retry.`);
    case 'exhausted':
      return failure('limit-reached', 'The agent ran out of turns or tokens.', message);
    case 'outage':
      return down(`Outage: the provider of ${cli} is down or cannot be reached. Check the network, and retry later.`);
    case 'other':
      return down(`The agent ${cli} failed.`);
  }
}

/** A CLI that ends before its first turn has only its standard error to say why. */
export function failedStart(caller: Caller, code: number | null, stderr: string): Failure {
  const trouble = troubleIn(stderr);
  if (trouble === 'no-login' || trouble === 'login') return providerFailure(trouble, caller, stderr, null);
  const sentence = `The agent ${caller.cli} exited with ${code} before any work. \`pawl doctor\` tests how it is set up.`;
  return failure('engine-down', sentence, stderr);
}

const unitMs: Readonly<Record<string, number>> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** When a limit lifts, from "try again in 1m30s", "try again at 2:22 PM" or "try again at Jan 5th, 2027 2:22 PM". */
export function resetIn(message: string, now: number): number | null {
  const delay = /try again in ((?:\d[\d.]* ?[a-z]+ ?){1,4})/i.exec(message)?.[1] ?? '';
  const parts = [...delay.matchAll(/(\d+(?:\.\d+)?) ?(ms|[smhd])/g)];
  if (parts.length > 0) {
    return now + Math.ceil(parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (unitMs[unit] ?? 0), 0));
  }
  const clock = /try again at (?:(\w{3} \d{1,2})\w\w(, \d{4}) )?(\d{1,2}:\d\d [AP]M)/i.exec(message);
  if (!clock) return null;
  // Codex prints local time, cut to the minute, and leaves the date out when it is today.
  const [, day = new Date(now).toDateString(), year = '', time] = clock;
  const minute = Date.parse(`${day}${year} ${time}`);
  return minute + 60_000 > now ? minute + 60_000 : null;
}
