// The models that `init` offers for an agent, with their efforts. The first is the default.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../../../adapters/config/locate.ts';
import type { Vendor } from '../../../adapters/agents/vendors.ts';

export type Models = ReadonlyMap<string, readonly string[]>;

const catalog = z.object({
  models: z.array(
    z.object({
      slug: z.string(),
      visibility: z.string(),
      priority: z.number(),
      supported_reasoning_levels: z.array(z.object({ effort: z.string() })),
    }),
  ),
});

/** The catalog inside the binary, asked for with no login. A Codex that has none gives an empty one. */
function codexCatalog(): Models {
  const scratch = mkdtempSync(join(tmpdir(), 'pawl-init-'));
  try {
    const printed = execFileSync('codex', ['debug', 'models', '--bundled'], {
      env: { ...process.env, CODEX_HOME: scratch },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: 20_000,
      maxBuffer: 64 * 1024 * 1024,
    });
    const listed = catalog
      .parse(JSON.parse(printed.toString()))
      .models.filter(({ visibility }) => visibility === 'list');
    return new Map(
      listed
        .sort((a, b) => a.priority - b.priority)
        .map((model) => [model.slug, model.supported_reasoning_levels.map(({ effort }) => effort)]),
    );
  } catch {
    return new Map();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The model that the owner already uses goes first: their provider may have no other. */
function codexModels(home: string): Models {
  const file = join(home, 'config.toml');
  const [topLevel = ''] = existsSync(file) ? readText(file).split(/^\s*\[/m) : [];
  const usual = /^\s*model\s*=\s*["']([^"'\s]+)["']/m.exec(topLevel)?.[1];
  return new Map([...(usual ? [[usual, []] as const] : []), ...codexCatalog()]);
}

/** Claude Code takes these aliases for its latest models. */
const claudeModels = (): Models => new Map(['sonnet', 'opus'].map((alias) => [alias, ['low', 'medium', 'high']]));

export const modelsOf: Record<Vendor, (home: string) => Models> = { codex: codexModels, claude: claudeModels };
