import * as z from 'zod';
import { action } from '../../../../core/item/index.ts';
import { act } from '../../items.ts';
import { deskActions, panels, showDesk } from '../../panels.ts';
import { readDesk } from '../../tables/desk.ts';
import { route, type Routes } from '../route.ts';
import { actionBody } from './schemas.ts';

const desk = z.looseObject({ state: z.string(), revision: z.number(), actions: z.array(action) }).meta({ id: 'Desk' });

const specs = {
  state: { summary: 'Every panel', answers: { 200: ['The panels, by name.', z.looseObject({ desk })] } },
  desk: { summary: 'What items share: slots, the lane and limits', answers: { 200: ['The desk.', desk] } },
  act: { summary: 'Take an action on the desk', body: actionBody, answers: { 200: ['The desk.', desk] } },
} as const;

export const stateRoutes: Routes = (api, hub) => {
  const readers = Object.entries(panels).map(([name, open]) => [name, open(hub)] as const);

  route(api, 'get', '/state', specs.state, async (c, { actor }) =>
    c.json(Object.fromEntries(await Promise.all(readers.map(async ([name, read]) => [name, await read(actor)])))),
  );

  route(api, 'get', '/desk', specs.desk, async (c, { actor }) => c.json(await showDesk(hub, actor)));

  route(api, 'post', '/desk/actions/:name', specs.act, async (c, { body, actor }) => {
    const request = { name: c.req.param('name'), actor, body };
    await act(hub, await readDesk(hub), request, async (stream) => deskActions(hub, stream, actor));
    return c.json(await showDesk(hub, actor));
  });
};
