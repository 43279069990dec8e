// The streams of signals and monitors. A monitor's name may hold anything, so their ids are digests.
import { digest } from '../../../adapters/monitors/index.ts';
import type { Stream } from '../../../core/engine/index.ts';
import { signal, type SignalSnapshot } from '../../../core/signal/index.ts';
import type { Running } from '../hub.ts';
import { notFound, Problem } from '../problem.ts';

export const signalId = (fingerprint: string): string => `sig-${digest(fingerprint).slice(0, 12)}`;

export const livenessId = (monitor: string): string => `mon-${digest(monitor).slice(0, 12)}`;

/** By its fingerprint, by the part of that which is the monitor's own, or by its id. */
export async function findSignal({ engine, settings }: Running, name: string): Promise<Stream<SignalSnapshot>> {
  const fingerprints = [name, ...settings.current().monitors.map(({ id }) => `${id}.${name}`)];
  const streams = await Promise.all([name, ...fingerprints.map(signalId)].map((id) => engine.read(signal, id)));
  const found = streams.filter((stream) => stream !== undefined);
  if (found.length === 1) return found[0]!;
  if (found.length === 0) throw notFound(`No signal has the fingerprint "${name.slice(0, 200)}".`);
  const whole = found.map(({ snapshot }) => snapshot.context.fingerprint).join(' or ');
  throw new Problem(400, 'ambiguous-fingerprint', `More than one monitor has sent that. Say ${whole}.`);
}
