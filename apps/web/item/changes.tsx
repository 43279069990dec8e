import { useMutation, useQuery } from '@tanstack/react-query';
import parse from 'parse-diff';
import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { itemPath, request, type Problem } from '../api/client.ts';
import { useAtom } from '../atom.ts';
import { plural } from '../format.ts';
import { Empty, Hash } from '../ui/facts.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { act } from './act.ts';
import { asRevision, comments } from './comments.ts';
import { CommentBox, FileDiff } from './diff.tsx';

export function Changes({ item }: { item: Item }): ReactNode {
  const change = item.detail?.change;
  return change ? <Diff item={item} {...change} /> : <Empty>There is no change to show.</Empty>;
}

function Diff({ item, base, commit }: { item: Item; base: string; commit: string }): ReactNode {
  const query = useQuery<{ files: parse.File[]; truncated: boolean }, Problem>({
    queryKey: ['diff', item.id, commit],
    staleTime: Infinity,
    async queryFn({ signal }) {
      const patch = await (await request(`${itemPath(item.id)}/diff`, { signal })).text();
      return { files: parse(patch), truncated: /^\\ The rest of this patch/m.test(patch) };
    },
  });
  const revisable = item.actions.some(({ name }) => name === 'revise');
  const drafts = useAtom(comments).filter((comment) => comment.item === item.id);

  return (
    <Loaded query={query}>
      {({ files, truncated }) => (
        <div className="cards">
          <p className="muted">
            {plural(files.length, 'file')} changed from <Hash commit={base} /> to <Hash commit={commit} />.
            {revisable && ' Choose a line number to comment on it.'}
          </p>
          {truncated && (
            <Notice tone="waiting">This change is too large to show whole. The rest is in the commit.</Notice>
          )}
          {drafts.map(
            (draft) =>
              draft.commit !== commit && <CommentBox key={draft.commit + draft.place} comment={draft} earlier />,
          )}
          {files.map((file, index) => (
            <FileDiff
              key={`${commit} ${index}`}
              file={file}
              item={item.id}
              commit={commit}
              revisable={revisable}
              folded={index >= 20}
            />
          ))}
          {drafts.some(({ text }) => text.trim() !== '') && <SendComments item={item} revisable={revisable} />}
        </div>
      )}
    </Loaded>
  );
}

function SendComments({ item, revisable }: { item: Item; revisable: boolean }): ReactNode {
  const written = useAtom(comments).filter((comment) => comment.item === item.id && comment.text.trim() !== '');
  const sending = useMutation({
    mutationFn: () => act(item, 'revise', { text: asRevision(written) }),
    onSuccess: () => comments.set(comments.get().filter((comment) => comment.item !== item.id)),
  });
  return (
    <div className="send">
      {sending.error && <Notice tone="bad">{sending.error.message}</Notice>}
      <span className="muted">
        {revisable ? 'A fixer gets them, and the result is reviewed again.' : 'It cannot be revised just now.'}
      </span>
      <button
        type="button"
        className="button primary"
        disabled={!revisable || sending.isPending}
        onClick={() => sending.mutate()}
      >
        Send {plural(written.length, 'comment')}
      </button>
    </div>
  );
}
