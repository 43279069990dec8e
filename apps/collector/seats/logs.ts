// Reading a log that is on another seat, a page at a time.
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogPart } from '../attempts/index.ts';
import type { LogPage } from './errands.ts';

type Pager = (offset: number) => Promise<LogPage>;

const FOLLOW_EVERY_MS = 500;

export async function readPages(pageAt: Pager, offset: number): Promise<LogPart> {
  const first = await pageAt(offset);
  const { size } = first;
  const start = first.next - Buffer.byteLength(first.base64, 'base64');

  // It ends where the log ended when it was asked for, since that is where the reader will ask from next.
  async function* pages(): AsyncGenerator<Buffer> {
    for (let page = first, from = start; page.next > from; [from, page] = [page.next, await pageAt(page.next)]) {
      yield Buffer.from(page.base64, 'base64').subarray(0, size - from);
      if (page.next >= size) return;
    }
  }
  return { size, start, bytes: Readable.from(pages()) };
}

export async function* followPages(pageAt: Pager, offset: number, signal?: AbortSignal): AsyncGenerator<Buffer> {
  for (let from = offset; !signal?.aborted;) {
    const { size, next, base64, running } = await pageAt(from);
    if (base64) yield Buffer.from(base64, 'base64');
    from = next;
    if (next < size) continue;
    if (!running) return;
    await sleep(FOLLOW_EVERY_MS);
  }
}
