import pLimit from 'p-limit';
import * as z from 'zod';
import { show } from '../../items.ts';
import { checkOut, submit } from '../../takeover.ts';
import { requireOwner } from '../access.ts';
import { route, type Routes } from '../route.ts';
import { itemSchema } from './schemas.ts';

const checkout = z.object({ path: z.string(), current: z.boolean(), conflicts: z.array(z.string()) });

const specs = {
  checkout: { summary: "Put an item's work in a folder for the owner", answers: { 200: ['The folder.', checkout] } },
  submit: { summary: "Send that folder's edits to checks and review", answers: { 200: ['The item.', itemSchema] } },
} as const;

export const takeoverRoutes: Routes = (api, hub) => {
  // Two requests at once would each fill the same folder.
  const inTurn = pLimit(1);

  route(api, 'post', '/items/:id/checkout', specs.checkout, async (c, { actor }) => {
    requireOwner(actor);
    return c.json(await inTurn(checkOut, hub, c.req.param('id')));
  });

  route(api, 'post', '/items/:id/submit', specs.submit, async (c, { actor }) => {
    requireOwner(actor);
    return c.json(await show(hub, await inTurn(submit, hub, c.req.param('id'), actor), actor));
  });
};
