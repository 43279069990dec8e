// An intent as people write one: a Markdown file, perhaps with front matter.
import { fromMarkdown } from 'mdast-util-from-markdown';
import { parse } from 'yaml';
import * as z from 'zod';
import { priorities } from '../../core/work/filing.ts';

export interface WrittenIntent {
  /** Names it across renames. Null leaves that to its path. */
  readonly id: string | null;
  readonly title: string;
  readonly description: string;
  readonly acceptance: string[];
  readonly priority: (typeof priorities)[number] | undefined;
  readonly idea: boolean;
}

type Block = ReturnType<typeof fromMarkdown>['children'][number];

const FRONT_MATTER = /^\s*---[ \t]*\n([^]*?)^---[ \t]*$/m;

/** Pasted from a web page, a heading or list item may have a no-break space after its mark, and would be none. */
const PASTED_MARK = /^([ \t]*(?:#{1,6}|[-*+]|\d+[.)]))\u00a0/gm;

const word = z.string().trim();

/** Other tools keep their own keys here, so those are let be. */
const frontMatter = z.object({
  id: word.min(1).optional(),
  title: word.min(1).optional(),
  priority: word.toUpperCase().pipe(z.enum(priorities)).optional(),
  idea: word.pipe(z.stringbool()).default(false),
});

/** `name` is the title of last resort. It throws, naming the cause, if the file makes no sense. */
export function readIntent(text: string, name: string): WrittenIntent {
  const match = FRONT_MATTER.exec(text);
  const front = match?.index === 0 ? match : null;
  const { id = null, title, priority, idea } = keysOf(front?.[1] ?? '');
  const body = text.slice(front?.[0].length ?? 0).replace(PASTED_MARK, '$1 ');
  if (body.trim() === '' && title === undefined) throw new Error('It is empty.');

  const blocks = fromMarkdown(body).children;
  // Templates open with a comment.
  const opening = blocks.find((block) => !(block.type === 'html' && block.value.startsWith('<!--')));
  const heading = title === undefined && opening?.type === 'heading' ? opening : undefined;
  return {
    id,
    title: title ?? (sourceOf(heading?.children ?? [], body) || name),
    description: body.slice(heading?.position?.end.offset ?? 0).trim(),
    acceptance: criteriaIn(blocks, body),
    priority,
    idea,
  };
}

function keysOf(yaml: string): z.infer<typeof frontMatter> {
  const written = z.record(z.string(), z.unknown()).safeParse(parse(yaml, { schema: 'failsafe' }) ?? {});
  if (!written.success) throw new Error('Its front matter is not a list of `key: value` lines.');
  const keys = frontMatter.safeParse(
    Object.fromEntries(Object.entries(written.data).map(([key, value]) => [key.toLowerCase(), value])),
  );
  if (keys.success) return keys.data;
  const { path, message } = keys.error.issues[0]!;
  throw new Error(`Its front matter has a bad "${path.join('.')}": ${message}.`);
}

/** The items of the lists in a section that starts with "Acceptance", or after a line that only says so. */
function criteriaIn(blocks: readonly Block[], body: string): string[] {
  // The depth of the heading that they are under. A mere line is deeper than any.
  let wanted: number | null = null;
  return blocks.flatMap((block) => {
    if (block.type === 'heading' && block.depth <= (wanted ?? Infinity)) {
      wanted = /^\W*acceptance/i.test(sourceOf(block.children, body)) ? Math.max(block.depth, 2) : null;
    } else if (block.type === 'paragraph' && (wanted ?? Infinity) === Infinity) {
      wanted = /^[*_]*acceptance(?:\scriteria)?[*_:]*$/i.test(sourceOf(block.children, body)) ? Infinity : null;
    }
    if (wanted === null || block.type !== 'list') return [];
    return block.children.map((item) => sourceOf(item.children, body).replace(/^\[[ xX]\]\s*/, '')).filter(Boolean);
  });
}

const sourceOf = (nodes: readonly Pick<Block, 'position'>[], body: string): string =>
  nodes.length === 0 ? '' : body.slice(nodes[0]!.position!.start.offset, nodes.at(-1)!.position!.end.offset).trim();
