import type { CSSProperties, ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { costOf, words } from '../format.ts';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Fact, Facts, Section } from '../ui/facts.tsx';

type Child = NonNullable<Item['family']>['children'][number];

interface Place {
  readonly x: number;
  readonly y: number;
  readonly row: number;
  readonly column: number;
}

const BOX = { width: 212, height: 76 };
const GAP = { x: 44, y: 20 };

export function Family({ item: { family, cost } }: { item: Item }): ReactNode {
  if (!family) return null;
  const Children = family.children.some(({ after }) => after.length > 0) ? Graph : Independent;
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
      <Children members={family.children} />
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
function layOut(members: readonly Child[]): Map<string, Place> {
  const places = new Map<string, Place>();
  const filled: number[] = [];
  function place({ id, after }: Child): number {
    if (!places.has(id)) {
      const column = Math.max(-1, ...members.filter((other) => after.includes(other.id)).map(place)) + 1;
      const row = filled[column] ?? 0;
      filled[column] = row + 1;
      places.set(id, { row, column, x: column * (BOX.width + GAP.x), y: row * (BOX.height + GAP.y) });
    }
    return places.get(id)!.column;
  }
  members.forEach(place);
  return places;
}

/** One that passes a column runs between its rows, so that it never seems to come from a box in the way. */
function arrow(from: Place, to: Place): string {
  const curve = (x: number, start: number, end: number): string => {
    const bend = x - GAP.x / 2;
    return `C${bend} ${start} ${bend} ${end} ${x - 2} ${end}`;
  };
  const [left, start, end] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
  // Arrows from neighbouring boxes get lanes of their own.
  const lane = Math.min(from.y, to.y) + BOX.height + (GAP.y * (1 + ((from.row + 2 * from.column) % 3))) / 4;
  const way =
    to.column === from.column + 1
      ? curve(to.x, start, end)
      : `${curve(left + GAP.x, start, lane)}H${to.x - GAP.x}${curve(to.x, lane, end)}`;
  return `M${left} ${start}${way}m-5 -4l5 4l-5 4`;
}

/** Where nothing waits for anything, there are no arrows to make room for. */
const Independent = ({ members }: { members: readonly Child[] }): ReactNode => (
  <div className="scroller graph independent" role="group" aria-label="Children">
    {members.map((child) => (
      <Box key={child.id} child={child} />
    ))}
  </div>
);

function Box({
  child,
  needs = [],
  style,
}: {
  child: Child;
  needs?: readonly Child[];
  style?: CSSProperties;
}): ReactNode {
  const title = oneLine(child.title);
  return (
    <a href={itemLink(child.id)} title={title} style={style}>
      <span className="title">{title}</span>
      <Badge tone={child.tone} label={child.cause ?? words(child.status)} />
      {needs.map((need) => (
        <span key={need.id} className="unseen">{`After ${oneLine(need.title)}.`}</span>
      ))}
    </a>
  );
}

function Graph({ members }: { members: readonly Child[] }): ReactNode {
  const places = layOut(members);
  const size = {
    width: Math.max(...[...places.values()].map(({ x }) => x)) + BOX.width,
    height: Math.max(...[...places.values()].map(({ y }) => y)) + BOX.height + GAP.y,
  };
  const needs = ({ after }: Child): Child[] => members.filter(({ id }) => after.includes(id));

  return (
    <div className="scroller" role="group" aria-label="Dependency graph">
      <div className="graph" style={size}>
        <svg {...size} aria-hidden>
          {members.flatMap((to) =>
            needs(to).map((from) => (
              <path key={`${from.id} ${to.id}`} d={arrow(places.get(from.id)!, places.get(to.id)!)} />
            )),
          )}
        </svg>
        {members.map((child) => (
          <Box
            key={child.id}
            child={child}
            needs={needs(child)}
            style={{ ...BOX, left: places.get(child.id)!.x, top: places.get(child.id)!.y }}
          />
        ))}
      </div>
    </div>
  );
}
