// The built board. It holds no data, so it needs no credential.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Context } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import type { Routes } from '../http/route.ts';
import { notFound } from '../problem.ts';

/** Beside the bundle, or in `dist` when the collector runs from its source. */
const folder = fileURLToPath(
  new URL(import.meta.url.endsWith('.js') ? '../web' : '../../../dist/web', import.meta.url),
);

/** Nothing inline runs, nothing is fetched from elsewhere, and no other page may frame it. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
].join('; ');

async function serve(c: Context, name: string, caching: string): Promise<Response> {
  const bytes = await readFile(join(folder, name)).catch(() => {
    throw notFound(`The board has no file ${name.slice(0, 200)}.`);
  });
  return c.body(new Uint8Array(bytes), 200, {
    'Content-Type': getMimeType(name) ?? 'application/octet-stream',
    'Cache-Control': caching,
    'Content-Security-Policy': POLICY,
    'Referrer-Policy': 'same-origin',
    'Cross-Origin-Opener-Policy': 'same-origin',
  });
}

export const boardFiles: Routes = (api) => {
  api.get('/', (c) => serve(c, 'index.html', 'no-store'));
  // The name of each holds a hash of its content.
  api.get('/assets/:name{[\\w-]+\\.\\w+}', (c) =>
    serve(c, `assets/${c.req.param('name')}`, 'max-age=31536000, immutable'),
  );
};
