import * as z from 'zod';
import { route, type Routes } from '../http/route.ts';
import { keepMeasures } from './window.ts';

const specs = {
  json: { summary: 'Measures of the latest work', answers: { 200: ['Times are in milliseconds.', z.looseObject({})] } },
  text: { summary: 'The same for Prometheus, with a count of all items', answers: { 200: ['Gauges.', 'text/plain'] } },
} as const;

export const measureRoutes: Routes = (api, hub) => {
  const measure = keepMeasures(hub);
  route(api, 'get', '/measures', specs.json, async (c) => c.json(await measure()));
  route(api, 'get', '/metrics', specs.text, async (c) => {
    const { registryOf } = await import('./prometheus.ts');
    const registry = registryOf(await measure(), await hub.store.counts());
    return c.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType });
  });
};
