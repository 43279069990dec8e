import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { costOf, words } from '../format.ts';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts, Section } from '../ui/facts.tsx';

type Child = NonNullable<Item['family']>['children'][number];

const BOX = { width: 212, height: 64 };
const GAP = { x: 44, y: 12 };

export function Family({ item: { family, cost } }: { item: Item }): ReactNode {
  if (!family) return null;
  return (
    <Section title="Family">
      <dl className="counts">
        {Object.entries(family.counts).map(([status, total]) => (
          <div key={status} data-empty={total === 0}>
            <dt>{words(status)}</dt>
            <dd>{total}</dd>
          </div>
        ))}
      </dl>
      <Graph members={family.children} />
      <Facts>
        {family.children.map(
          ({ id, title, cause }) =>
            cause && (
              <Fact key={id} name={cause}>
                <a href={itemLink(id)}>{oneLine(title)}</a>
              </Fact>
            ),
        )}
        <Fact name="Cost of the family">{costOf(cost)}</Fact>
      </Facts>
    </Section>
  );
}

/** Each child stands one column to the right of the last thing that it depends on. A split never has a cycle. */
function layOut(members: readonly Child[]): Map<string, { x: number; y: number; column: number }> {
  const places = new Map<string, { x: number; y: number; column: number }>();
  const filled: number[] = [];
  function place({ id, after }: Child): number {
    if (!places.has(id)) {
      const column = Math.max(-1, ...members.filter((other) => after.includes(other.id)).map(place)) + 1;
      const row = filled[column] ?? 0;
      filled[column] = row + 1;
      places.set(id, { column, x: column * (BOX.width + GAP.x), y: row * (BOX.height + GAP.y) });
    }
    return places.get(id)!.column;
  }
  members.forEach(place);
  return places;
}

function Graph({ members }: { members: readonly Child[] }): ReactNode {
  const places = layOut(members);
  const size = {
    width: Math.max(...[...places.values()].map(({ x }) => x)) + BOX.width,
    height: Math.max(...[...places.values()].map(({ y }) => y)) + BOX.height,
  };
  const needs = ({ after }: Child): Child[] => members.filter(({ id }) => after.includes(id));

  function arrow(from: Child, to: Child): string {
    const [a, b] = [places.get(from.id)!, places.get(to.id)!];
    const [start, end] = [a.y + BOX.height / 2, b.y + BOX.height / 2];
    const bend = b.x - GAP.x / 2;
    return `M${a.x + BOX.width} ${start}H${b.x - GAP.x}C${bend} ${start} ${bend} ${end} ${b.x - 2} ${end}m-5 -4l5 4l-5 4`;
  }

  return (
    <div className="scroller" role="group" aria-label="Dependency graph">
      <div className="graph" style={size}>
        <svg {...size} aria-hidden>
          {members.flatMap((to) => needs(to).map((from) => <path key={`${from.id} ${to.id}`} d={arrow(from, to)} />))}
        </svg>
        {members.map((child) => (
          <a
            key={child.id}
            href={itemLink(child.id)}
            style={{ ...BOX, left: places.get(child.id)!.x, top: places.get(child.id)!.y }}
          >
            <span className="title">{oneLine(child.title)}</span>
            <Badge tone={child.tone} label={child.cause ?? words(child.status)} />
            {needs(child).map(({ id, title }) => (
              <span key={id} className="unseen">{`After ${oneLine(title)}.`}</span>
            ))}
          </a>
        ))}
      </div>
    </div>
  );
}
