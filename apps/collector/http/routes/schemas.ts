// What several routes take or give.
import * as z from 'zod';
import { item } from '../../../../core/item/index.ts';

export const itemSchema = item.meta({ id: 'Item' });

export const flag = z.stringbool({ error: 'must be true or false' });

export const actionBody = z.looseObject({
  revision: z.int().nonnegative().optional().meta({ description: 'Refuse if it has changed since this revision.' }),
});
