// A table as a graph that a reader can follow. Every format draws this one.
//
// Drawing every row would bury the main way. So where many states lead to one, by the same event or by leaving the
// main way, they are gathered into one arrow.
import { sourcesOf, type Table } from '../table.ts';

const CROWD = 3;

export interface Edge {
  readonly from: string;
  readonly to: string;
  readonly events: readonly string[];
  /** It joins two neighbours on the table's main way. */
  readonly main: boolean;
}

export interface Gathering {
  readonly from: readonly string[];
  readonly to: string;
  readonly events: readonly string[];
}

export interface Graph {
  readonly edges: readonly Edge[];
  readonly gatherings: readonly Gathering[];
  /** The edges that leave a place where failures go, by that state. They are listed, not drawn. */
  readonly waysOut: ReadonlyMap<string, readonly Edge[]>;
  /** The events that may leave each state as it is. */
  readonly stays: ReadonlyMap<string, readonly string[]>;
}

interface Hop {
  readonly from: string;
  readonly on: string;
  readonly to: string;
}

const distinct = (hops: readonly Hop[], field: keyof Hop): string[] => [...new Set(hops.map((hop) => hop[field]))];

export function graphOf(table: Table): Graph {
  const states = Object.keys(table.states);
  const way = table.mainWay ?? [];
  const isMain = (from: string, to: string): boolean => way.includes(from) && way[way.indexOf(from) + 1] === to;
  const edgesOf = (some: readonly Hop[]): Edge[] =>
    distinct(some, 'from').flatMap((from) =>
      states.flatMap((to) => {
        const events = distinct(
          some.filter((hop) => hop.from === from && hop.to === to),
          'on',
        );
        return events.length > 0 ? [{ from, to, events, main: isMain(from, to) }] : [];
      }),
    );

  const all = table.rows.flatMap((row) =>
    sourcesOf(table, row).map((from) => ({ from, on: row.on, to: row.to ?? from })),
  );
  const hops = all.filter(({ from, to }) => from !== to);
  const crowds = states
    .map((state) =>
      crowdAmong(
        hops.filter(({ from, to }) => to === state && !isMain(from, to)),
        table,
      ),
    )
    .filter((crowd) => crowd.length > 0);
  const gatherings = crowds.map((crowd) => ({
    from: distinct(crowd, 'from'),
    to: crowd[0]!.to,
    events: distinct(crowd, 'on'),
  }));
  const waysOut = new Map(
    gatherings
      .map(({ to }) => [to, edgesOf(hops.filter(({ from }) => from === to))] as const)
      .filter(([state, outward]) => !way.includes(state) && outward.length > CROWD),
  );
  const gathered = new Set(crowds.flat());
  const staying = (state: string): Hop[] => all.filter(({ from, to }) => from === state && to === state);
  return {
    edges: edgesOf(hops.filter((hop) => !gathered.has(hop) && !waysOut.has(hop.from))),
    gatherings,
    waysOut,
    stays: new Map(states.map((state) => [state, distinct(staying(state), 'on')])),
  };
}

function crowdAmong(inward: readonly Hop[], { mainWay: way = [], initial }: Table): Hop[] {
  const crowded = (hops: readonly Hop[]): boolean => distinct(hops, 'from').length > CROWD;
  const common = inward.filter(({ on }) => crowded(inward.filter((hop) => hop.on === on)));
  const leavingTheWay = inward.filter(({ from }) => way.includes(from));
  if (!crowded(leavingTheWay)) return common;
  // A state that is off the main way, and that much of it leads to, is where failures go.
  return way.includes(inward[0]!.to)
    ? [...new Set([...common, ...leavingTheWay, ...inward.filter(({ from }) => from === initial)])]
    : [...inward];
}

/** Names states briefly: by the table's sets where they are all there, largest first, and the rest one by one. */
export function namesFor(table: Table, states: readonly string[]): string[] {
  const left = new Set(states);
  const names: string[] = [];
  for (const [name, members] of Object.entries(table.sets ?? {}).sort(([, a], [, b]) => b.length - a.length)) {
    if (members.length < 3 || !members.every((member) => left.has(member))) continue;
    names.push(`any ${name}`);
    for (const member of members) left.delete(member);
  }
  return [...names, ...left];
}
