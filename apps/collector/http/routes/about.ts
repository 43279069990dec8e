// What the collector says of itself.
import * as z from 'zod';
import { sourcesOf, type Table } from '../../../../core/machine/index.ts';
import manifest from '../../../../package.json' with { type: 'json' };
import { notFound } from '../../problem.ts';
import { route, type Routes } from '../route.ts';

export const healthRoute: Routes = (api) => {
  const answers = { 200: ['It is.', z.object({ ok: z.literal(true) })] } as const;
  route(api, 'get', '/healthz', { summary: 'Whether the collector is alive', open: true, answers }, (c) =>
    c.json({ ok: true }),
  );
};

export const openApiRoute: Routes = (api) => {
  api.openAPIRegistry.registerComponent('securitySchemes', 'bearer', { type: 'http', scheme: 'bearer' });
  const info = { title: 'Pawl', version: manifest.version, description: manifest.description };
  let document: object | undefined;
  const answers = { 200: ['An OpenAPI 3.1 document.', z.looseObject({})] } as const;
  route(api, 'get', '/openapi.json', { summary: 'This description', answers }, (c) =>
    c.json((document ??= api.getOpenAPI31Document({ openapi: '3.1.0', info }))),
  );
};

const text = z.string().nullable();
const names = z.array(z.string()).readonly();

const outline = z.object({
  name: z.string(),
  initial: z.string(),
  mainWay: names,
  states: z.array(z.object({ name: z.string(), label: text, waitsOn: text, outcome: text })),
  events: z.array(z.object({ name: z.string(), label: text, by: names })),
  guards: z.array(z.object({ name: z.string(), refusal: z.string() })),
  rows: z.array(z.object({ from: names, on: z.string(), if: names, to: text, do: names })),
});

function outlineOf(table: Table): z.infer<typeof outline> {
  return {
    name: table.name,
    initial: table.initial,
    mainWay: table.mainWay ?? [],
    states: Object.entries(table.states).map(([name, state]) => ({
      name,
      label: state.label ?? null,
      waitsOn: 'waitsOn' in state ? state.waitsOn : null,
      outcome: 'outcome' in state ? state.outcome : null,
    })),
    events: Object.entries(table.events).map(([name, { label = null, by }]) => ({ name, label, by })),
    guards: Object.entries(table.guards ?? {}).map(([name, { refusal }]) => ({ name, refusal })),
    rows: table.rows.map((row) => ({
      from: sourcesOf(table, row),
      on: row.on,
      if: row.if ?? [],
      to: row.to ?? null,
      do: row.do ?? [],
    })),
  };
}

export const machineRoutes: Routes = (api, { tables }) => {
  const all = [...tables.values()].map(({ hosted }) => hosted.machine.table);
  const answers = { 200: ['Each table, as data.', z.object({ machines: z.array(outline) })] } as const;
  route(api, 'get', '/machines', { summary: 'The tables', answers }, (c) => c.json({ machines: all.map(outlineOf) }));

  const drawings = new Map<Table, Promise<string>>();
  const drawing = { summary: 'The diagram of a table', answers: { 200: ['The diagram.', 'image/svg+xml'] } } as const;
  route(api, 'get', '/machines/:name/diagram', drawing, async (c) => {
    const table = all.find(({ name }) => name === c.req.param('name'));
    if (!table) throw notFound(`The tables are ${all.map(({ name }) => name).join(', ')}.`);
    const { toSvg } = await import('../../../../core/machine/diagram/index.ts');
    if (!drawings.has(table)) drawings.set(table, toSvg(table));
    return c.body(await drawings.get(table)!, 200, { 'Content-Type': 'image/svg+xml' });
  });
};
