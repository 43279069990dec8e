import { ChevronRight } from 'lucide-react';
import type parse from 'parse-diff';
import { memo, useState, useSyncExternalStore, type ReactNode } from 'react';
import { comments, sameLine, setComment, type Comment } from './comments.ts';

/** A file with more changed lines than this starts folded. */
const LONG = 500;

interface Context {
  readonly item: string;
  readonly commit: string;
  readonly revisable: boolean;
}

/** Code is shown to be judged, so a character that would hide or reorder it is spelt out rather than dropped. */
const spelt = (code: string): string =>
  code.replace(
    /[^\P{Cc}\t]|\p{Cf}/gu,
    (char) => `‹U+${char.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}›`,
  );

export const FileDiff = memo(function FileDiff({
  file,
  folded,
  ...context
}: Context & { file: parse.File; folded: boolean }): ReactNode {
  const { from, to, chunks, additions, deletions } = file;
  const [open, setOpen] = useState(!folded && additions + deletions <= LONG);
  const path = (file.deleted ? from : to) ?? '';
  const note = file.new ? 'new' : file.deleted ? 'deleted' : from !== to && `renamed from ${spelt(from ?? '')}`;
  return (
    <section className="diff" aria-label={path}>
      <button type="button" className="fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <code>{spelt(path)}</code>
        <span className="muted">{note}</span>
        <span className="stat">
          <ins>+{additions}</ins> <del>−{deletions}</del>
        </span>
      </button>
      {open && chunks.length === 0 && (
        <p className="hunk">No lines to show: it is binary, empty or only moved, or its mode changed.</p>
      )}
      {open &&
        chunks.map((chunk, index) => (
          <div key={index}>
            <p className="hunk">{spelt(chunk.content)}</p>
            {chunk.changes.map((change, row) =>
              change.content.startsWith('\\') ? (
                <p key={row} className="hunk">
                  {change.content.slice(2)}
                </p>
              ) : (
                <Line key={row} path={path} change={change} {...context} />
              ),
            )}
          </div>
        ))}
    </section>
  );
});

function Line({ path, change, item, commit, revisable }: Context & { path: string; change: parse.Change }): ReactNode {
  const number = change.type === 'normal' ? change.ln2 : change.ln;
  const place = `${path}:${number}${change.type === 'del' ? ' (removed)' : ''}`;
  const line = { item, commit, place, code: change.content.slice(1) };
  const comment = useSyncExternalStore(comments.subscribe, () => comments.get().find((other) => sameLine(other, line)));
  return (
    <>
      <div className="code" data-change={change.type}>
        <button
          type="button"
          disabled={!revisable}
          aria-label={`Comment on ${place}`}
          onClick={() => setComment(line, comment?.text ?? '')}
        >
          {number}
        </button>
        <span>{change.content[0]}</span>
        <span>{spelt(line.code.replace(/\r$/, ''))}</span>
      </div>
      {comment && <CommentBox comment={comment} />}
    </>
  );
}

export function CommentBox({ comment, earlier }: { comment: Comment; earlier?: boolean }): ReactNode {
  const label = `Your comment on ${comment.place}`;
  return (
    <div className="comment">
      {earlier && <p className="muted">{label}, in an earlier commit</p>}
      <textarea
        aria-label={label}
        placeholder="What should change here?"
        rows={2}
        autoFocus={comment.text === '' && !earlier}
        value={comment.text}
        onChange={({ target }) => setComment(comment, target.value)}
      />
      <button type="button" className="button quiet" onClick={() => setComment(comment, null)}>
        Remove
      </button>
    </div>
  );
}
