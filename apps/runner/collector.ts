// The runner's two requests. Both may be repeated, so both are, for as long as the collector is away.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { controlClient, ControlError } from '../../adapters/control/index.ts';
import type { Report } from '../../core/attempt/index.ts';
import type { Folder } from './folder.ts';
import { claimPatienceMs, type Spec } from './spec.ts';

/** A collector that is away for longer finds the stored report by itself. */
const reportPatienceMs = 30_000;

export interface Collector {
  /** Whether this runner, and no other, may go ahead. */
  claim(runner: string, until: number, stop: AbortSignal): Promise<boolean>;
  deliver(report: Report, stop: AbortSignal): Promise<unknown>;
}

const loopbackFor: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export function collectorOf({ config: { home, listen }, token, brief }: Spec, folder: Folder): Collector {
  const client = controlClient({ home, token, host: loopbackFor[listen.host] ?? listen.host, timeoutMs: 10_000 });

  /** True if accepted; false if refused, or if it is time to give up on a collector that is away. */
  async function insist(verb: string, body: object, patienceMs: number, giveUp: () => boolean): Promise<boolean> {
    const began = performance.now();
    for (let pauseMs = 50; ; pauseMs = Math.min(pauseMs * 2, 1000)) {
      try {
        await client.post(`/attempts/${folder.attempt}/${verb}`, body);
        return true;
      } catch (error) {
        if (!(error instanceof ControlError)) throw error;
        if (error.status === 409 || giveUp()) return false;
        if (!error.transient || performance.now() - began > patienceMs || !existsSync(folder.spec)) throw error;
      }
      await sleep(pauseMs);
    }
  }

  const additions = brief?.sources.flatMap(({ kind, name }) => (kind === 'addition' ? name : []));
  const provenance = brief && { brief: { sha256: brief.sha256, additions } };

  return {
    claim: (runner, until, stop) =>
      insist('claim', { runner, until, ...provenance }, claimPatienceMs, () => stop.aborted),
    // A shutdown is not held up. But a collector that ordered the stop no longer looks for the report, so it must be sent.
    deliver: (report, stop) =>
      insist('report', report, reportPatienceMs, () => stop.aborted && !existsSync(folder.stop)),
  };
}
