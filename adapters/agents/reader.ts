import type { Reader, Transcript } from './agent.ts';

/** Above any real result. A longer line is dropped as it arrives. */
export const maxLineLength = 8 * 1024 * 1024;
const stderrTailLength = 2_000;

/** Cuts standard output into lines for a transcript, holding at most one line and the end of standard error. */
export function readerOf(transcript: Transcript, verbatim: boolean): Reader {
  const [out, err] = [new TextDecoder(), new TextDecoder()];
  let pending: string | null = '';
  let stderrTail = '';

  function endLine(): string {
    const line = pending?.trim() ?? null;
    pending = '';
    const entry = line === '' ? '' : transcript.line(line);
    return entry && `${entry}\n`;
  }

  function take(text: string): string {
    let log = '';
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) log += endLine();
      pending = pending === null || pending.length + piece.length > maxLineLength ? null : pending + piece;
    }
    return verbatim ? text : log;
  }

  return {
    stdout: (chunk) => take(out.decode(chunk, { stream: true })),
    stderr(chunk) {
      const text = err.decode(chunk, { stream: true });
      stderrTail = (stderrTail + text).slice(-stderrTailLength);
      return text;
    },
    end(exit) {
      const log = take(out.decode()) + endLine();
      return { ...transcript.answer(exit, stderrTail.trim()), ...transcript.spending(), log };
    },
  };
}
