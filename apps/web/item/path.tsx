import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import type { Path as Travelled } from '../../collector/board/path.ts';
import { get, itemPath, type Problem } from '../api/client.ts';
import { Section } from '../ui/facts.tsx';
import { Loaded } from '../ui/notice.tsx';
import { Moment } from '../ui/time.tsx';

export function Path({ item: { id, revision } }: { item: Item }): ReactNode {
  const query = useQuery<Travelled, Problem>({
    queryKey: ['path', id, revision],
    queryFn: ({ signal }) => get(`/board${itemPath(id)}/path`, signal),
    placeholderData: keepPreviousData,
  });
  return (
    <Section title="Path">
      <Loaded query={query}>
        {(path) => (
          <div className="path">
            <Diagram {...path} />
            <ol className="steps" aria-label="Steps">
              {path.steps.map(({ label, action, at }, index) => (
                <li key={index}>
                  <span>
                    {label}
                    {action && <span className="muted"> · {action}</span>}
                  </span>{' '}
                  <Moment at={at} />
                </li>
              ))}
            </ol>
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function Diagram({ svg, steps }: Travelled): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The drawing is made from the table alone, and holds nothing that a user or an agent wrote.
    const drawing = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
    // Graphviz names each shape by its key, which a browser would show on hover.
    for (const title of drawing.querySelectorAll('title')) title.remove();
    const mark = (selector: string, name: string): void => drawing.querySelector(selector)?.classList.add(name);
    for (const { from, to } of steps) {
      mark(`.state-${to}`, 'visited');
      mark(`.edge.from-${from}.to-${to}`, 'visited');
    }
    mark(`.state-${steps.at(-1)?.to}`, 'current');
    ref.current!.replaceChildren(drawing);
  }, [svg, steps]);
  return <div ref={ref} className="diagram" role="img" aria-label="The lifecycle, with this item's steps marked" />;
}
