import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { stripControls } from '../../../core/untrusted.ts';
import { itemPath, readText, request } from '../api/client.ts';
import { connection } from '../api/live.ts';
import { useAtom } from '../atom.ts';

const MOST_CHARACTERS = 200_000;

/** The end of an attempt's log, which grows for as long as the attempt runs. */
export function Log({ item, attempt }: { item: string; attempt: string }): ReactNode {
  const [log, setLog] = useState({ text: '', note: 'No output yet.' });
  const live = useAtom(connection).is === 'live';
  const ref = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);

  useEffect(() => {
    if (!live) return undefined;
    const leaving = new AbortController();
    let text = '';
    const show = (note: string): void => {
      if (!leaving.signal.aborted) setLog({ text, note });
    };
    request(`${itemPath(item)}/attempts/${attempt}/log?follow=true`, { signal: leaving.signal })
      .then((response) =>
        readText(response, (more) => {
          text = (text + more).slice(-MOST_CHARACTERS);
          show('');
        }),
      )
      .then(
        () => show(text ? '' : 'It wrote nothing.'),
        (error: Error) => show(`The log broke off: ${error.message}`),
      );
    return () => leaving.abort();
  }, [item, attempt, live]);

  useLayoutEffect(() => {
    if (atEnd.current) ref.current!.scrollTop = ref.current!.scrollHeight;
  }, [log]);

  return (
    <pre
      ref={ref}
      role="log"
      aria-label="Log"
      aria-live="off"
      tabIndex={0}
      onScroll={({ currentTarget: box }) => (atEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 24)}
    >
      {log.text.length === MOST_CHARACTERS && (
        <span className="muted">{'This is the end of it. `pawl logs` prints it all.\n'}</span>
      )}
      {stripControls(log.text)}
      <span className="muted">{log.note}</span>
    </pre>
  );
}
