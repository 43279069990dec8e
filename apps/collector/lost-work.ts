import { obtain } from '../../adapters/git/index.ts';
import { hasLanded } from '../../core/work/context.ts';
import { work, type WorkSnapshot } from '../../core/work/index.ts';
import { cloneOf } from '../runner/ending.ts';
import type { Hub } from './hub.ts';

/** A store outside the home outlives it, but commits that had not landed were only in the home's clone. */
export async function reportLostWork({ settings, store, engine, report }: Hub): Promise<void> {
  const config = settings.current();
  if (config.store !== 'kanboard') return;
  const { streams } = await store.list({ open: true, limit: Number.MAX_SAFE_INTEGER - 1 });
  for (const { id, snapshot } of streams.filter(({ machine }) => machine === work.name)) {
    const { context } = snapshot as WorkSnapshot;
    const change = context.change ?? context.failure?.salvage;
    if (!change || hasLanded(context)) continue;
    try {
      if (await obtain(cloneOf(config), change.commit)) continue;
      await engine.send(work, id, { type: 'work-lost' }, { actor: 'system' });
    } catch (error) {
      // With the remote out of reach it is not known to be lost: it may have been pushed just before the crash.
      return report(error, 'looking for unlanded work');
    }
  }
}
