import * as z from 'zod';
import { IDS_AT_ONCE, ROWS_AT_ONCE } from '../../../../adapters/history/send.ts';
import { manifest, row } from '../../../../adapters/history/source.ts';
import { census, importRows } from '../../imports/importer.ts';
import { Problem } from '../../problem.ts';
import { requireOwner } from '../access.ts';
import { route, type Routes } from '../route.ts';

const maxBytes = 4 * 1024 * 1024;
const ids = z.array(z.string());
const finding = z.object({ id: z.string(), problem: z.string().optional() });
const outcome = z.enum(['created', 'repaired', 'unchanged', 'conflicted']);

const specs = {
  rows: {
    summary: 'Import rows of history',
    body: z.strictObject({
      source: manifest.shape.source,
      dryRun: z.boolean().default(false),
      rows: z.array(row).max(ROWS_AT_ONCE),
    }),
    maxBytes,
    answers: { 200: ['What became of each row.', z.object({ results: z.array(finding.extend({ outcome })) })] },
  },
  census: {
    summary: 'Check that each id exists exactly once',
    body: z.strictObject({ ids: ids.max(IDS_AT_ONCE) }),
    maxBytes,
    answers: { 200: ['Those that do not.', z.object({ problems: z.array(finding) })] },
  },
  repair: {
    summary: "Restore each Kanboard card's metadata from its record",
    answers: { 200: ['The items that needed it.', z.object({ repaired: ids, unrepaired: ids })] },
  },
} as const;

export const importRoutes: Routes = (api, hub) => {
  route(api, 'post', '/imports', specs.rows, async (c, { body, actor }) => {
    requireOwner(actor);
    return c.json({ results: await importRows(hub, hub.settings.fresh(), body) });
  });

  route(api, 'post', '/imports/census', specs.census, async (c, { body, actor }) => {
    requireOwner(actor);
    return c.json({ problems: await census(hub, body.ids) });
  });

  route(api, 'post', '/kanboard/repair', specs.repair, async (c, { actor }) => {
    requireOwner(actor);
    if (!hub.cards) throw new Problem(409, 'no-kanboard', 'The config has no `kanboard` section.');
    return c.json(await hub.cards.audit.repairAll());
  });
};
