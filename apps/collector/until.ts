import type { Stream } from '../../core/engine/index.ts';
import type { AnyEvent, Machine, Snapshot } from '../../core/machine/index.ts';
import type { Running } from './hub.ts';
import { Problem } from './problem.ts';

/** Waits for a stream that a letter is on its way to. Letters never expire, so only closing cuts the wait short. */
export async function until<State extends string, Context>(
  { engine, closing }: Running,
  machine: Machine<State, Context, AnyEvent>,
  id: string,
  reached: (stream: Stream<Snapshot<State, Context>>) => boolean = () => true,
): Promise<Stream<Snapshot<State, Context>>> {
  let wake = (): void => {};
  const rouse = (): void => wake();
  const unsubscribe = engine.subscribe(({ stream }) => stream.id === id && wake());
  closing.addEventListener('abort', rouse);
  try {
    while (!closing.aborted) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const stream = await engine.read(machine, id);
      if (stream && reached(stream)) return stream;
      await changed;
    }
    throw new Problem(
      503,
      'closing',
      `The collector is closing. ${id} will be brought up to date when it starts again.`,
    );
  } finally {
    closing.removeEventListener('abort', rouse);
    unsubscribe();
  }
}
