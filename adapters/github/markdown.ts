import { stripControls } from '../../core/untrusted.ts';

/** Two of these, with their fences, fit in a body of 65,536 characters. */
const MAX_QUOTED_CHARS = 20_000;

/** Inside a fence, text mentions nobody, closes no issue and loads no image. */
export function quoted(text: string): string {
  const clean = stripControls(text).trim();
  const kept = clean.length > MAX_QUOTED_CHARS ? `${clean.slice(0, MAX_QUOTED_CHARS)}…` : clean;
  // A run of backticks that is longer than any real fence is cut, so that ours can always outdo it.
  const shown = kept.replaceAll(/`{9,}/g, '`'.repeat(8));
  const fence = '`'.repeat(Math.max(2, ...(shown.match(/`{3,}/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}text\n${shown}\n${fence}`;
}
