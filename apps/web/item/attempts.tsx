import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { AttemptView, Item } from '../../../core/item/index.ts';
import { stripControls } from '../../../core/untrusted.ts';
import { count, dollars, duration, selectionOf, words } from '../format.ts';
import { Badge } from '../ui/badge.tsx';
import { Empty, Fact, Facts, Hash } from '../ui/facts.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Elapsed, Moment } from '../ui/time.tsx';
import { Log } from './log.tsx';
import { Findings } from './standing.tsx';

export function Attempts({ item }: { item: Item }): ReactNode {
  if (item.attempts.length === 0) return <Empty>Nothing has been attempted.</Empty>;
  const cards = item.attempts.map((attempt, index) => (
    <Attempt key={attempt.id} item={item.id} attempt={attempt} number={index + 1} />
  ));
  return <ol className="cards">{cards.toReversed()}</ol>;
}

function Attempt({ item, attempt, number }: { item: string; attempt: AttemptView; number: number }): ReactNode {
  const { selection, usage, startedAt, durationMs, commit, outcome, report } = attempt;
  const [showLog, setShowLog] = useState(outcome === null);
  const tokens = (value: number | null | undefined): string | false => typeof value === 'number' && count(value);
  return (
    <li className="card">
      <header>
        <h2>
          <span className="total">{number}</span> {words(attempt.role)}
        </h2>
        <Badge {...attempt} />
        <span className="muted">{selection && selectionOf(selection)}</span>
      </header>
      <Report attempt={attempt} />
      <Facts>
        <Fact name="Started">{startedAt && <Moment at={startedAt} />}</Fact>
        <Fact name="Time">
          {durationMs === null ? outcome === null && startedAt && <Elapsed since={startedAt} /> : duration(durationMs)}
        </Fact>
        <Fact name="Commit">{commit && <Hash commit={commit} />}</Fact>
        <Fact name="Item revision">{attempt.revision}</Fact>
        <Fact name="Tokens in">{tokens(usage?.inputTokens)}</Fact>
        <Fact name="Tokens out">{tokens(usage?.outputTokens)}</Fact>
        <Fact name="Cost">{typeof usage?.costUsd === 'number' && dollars(usage.costUsd)}</Fact>
        {report?.thread && (
          <Fact name="Thread">
            <code>{report.thread}</code>
          </Fact>
        )}
      </Facts>
      {startedAt !== null && (
        <>
          <button type="button" className="fold" aria-expanded={showLog} onClick={() => setShowLog(!showLog)}>
            <ChevronRight /> Log
          </button>
          {showLog && <Log item={item} attempt={attempt.id} />}
        </>
      )}
    </li>
  );
}

/** An agent writes Markdown. What a command printed is shown as it was. */
export function Report({ attempt: { report, selection, stale } }: { attempt: AttemptView }): ReactNode {
  if (!report) return null;
  const { summary, findings } = report;
  return (
    <>
      {stale && <p className="muted">This report came after the attempt was given up, and decided nothing.</p>}
      {summary && (selection ? <Markdown text={summary} /> : <pre tabIndex={0}>{stripControls(summary)}</pre>)}
      <Findings findings={findings} />
    </>
  );
}
