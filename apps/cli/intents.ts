// Importing a folder of Markdown intents. Each file is one request, so importing again files nothing twice.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, parse, relative, resolve } from 'node:path';
import { readText } from '../../adapters/config/locate.ts';
import { ControlError } from '../../adapters/control/index.ts';
import { readIntent, type WrittenIntent } from '../../adapters/markdown/intent.ts';
import type { Item } from '../../core/item/index.ts';
import { badUsage, Failure } from './failure.ts';
import type { Session } from './session.ts';
import { clean, note } from './terminal.ts';

const MAX_REQUEST_BYTES = 64 * 1024;

export interface Written {
  readonly file: string;
  readonly request: Omit<WrittenIntent, 'id'> & { readonly requestId: string };
}

/** Reads every file before any is filed, and refuses the folder whole if one is bad. */
export function readIntents(folder: string, config: string): Written[] {
  if (!existsSync(folder)) throw badUsage(`${folder} does not exist.`);
  const files = statSync(folder).isDirectory() ? markdownIn(folder) : [folder];
  const problems: string[] = [];
  const seen = new Map<string, string>();
  const intents = files.flatMap((file) => {
    try {
      const request = requestOf(file, dirname(resolve(config)));
      const twin = seen.get(request.requestId);
      if (twin) throw new Error(`It has the same id as ${twin}.`);
      seen.set(request.requestId, file);
      return [{ file, request }];
    } catch (error) {
      problems.push(`${file}: ${(error as Error).message}`);
      return [];
    }
  });
  if (intents.length + problems.length === 0) problems.push('It has no Markdown file.');
  if (problems.length > 0)
    throw new Failure('invalid-intents', `${folder} was refused, and nothing was filed:\n${problems.join('\n')}`);
  return intents;
}

const markdownIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.(?:md|markdown)$/i.test(path) && !/(?:^|\/)(?:\.|readme\.)/i.test(path))
    .toSorted()
    .map((path) => join(folder, path));

function requestOf(file: string, root: string): Written['request'] {
  const { id, ...intent } = readIntent(readText(file), parse(file).name);
  const identity = id === null ? `path ${relative(root, resolve(file))}` : `id ${id}`;
  const request = { requestId: `markdown-${createHash('sha256').update(identity).digest('hex')}`, ...intent };
  if (Buffer.byteLength(JSON.stringify(request)) > MAX_REQUEST_BYTES) throw new Error('It is larger than 64 KiB.');
  return request;
}

export async function fileIntents(
  { api }: Session,
  intents: readonly Written[],
): Promise<Record<'created' | 'unchanged' | 'conflicted', number>> {
  const counts = { created: 0, unchanged: 0, conflicted: 0 };
  for (const { file, request } of intents) {
    try {
      const { intent, repeat } = await api.post<{ intent: Item; repeat: boolean }>('/intents', request);
      counts[repeat ? 'unchanged' : 'created']++;
      if (!repeat) note(clean(`${file}: ${intent.id}`));
    } catch (error) {
      if (!(error instanceof ControlError && error.status === 409)) throw error;
      counts.conflicted++;
      note(
        clean(`${file} has changed since it was filed as ${String(error.problem?.['id'])}, which is left as it is.`),
      );
    }
  }
  return counts;
}
