import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { words } from '../format.ts';
import { Empty } from '../ui/facts.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Moment } from '../ui/time.tsx';

export function Conversation({ item: { detail } }: { item: Item }): ReactNode {
  if (!detail?.conversation.length) return <Empty>No question, answer or report yet.</Empty>;
  return (
    <ol className="cards">
      {detail.conversation.map(({ by, kind, text, at }, index) => (
        <li key={index} className="card">
          <header>
            <h2>{words(by)}</h2>
            <span className="total">{words(kind)}</span>
            <span className="muted">
              <Moment at={at} />
            </span>
          </header>
          <Markdown text={text} />
        </li>
      ))}
    </ol>
  );
}
