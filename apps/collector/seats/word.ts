// What a seat knows that is in no stream. Each tells the others, so that it does not matter whose board is open.
import type { Forge } from '../github/forge.ts';
import type { Hub } from '../hub.ts';
import { differences, termsOf, type Terms } from './terms.ts';

interface Word {
  readonly terms: Terms;
  readonly monitors: readonly (readonly [id: string, trouble: string])[];
  readonly github: Forge['problem'];
}

export interface SeatView {
  readonly name: string;
  readonly offers: readonly string[];
  /** The keys of its config that are not as this seat has them. */
  readonly differs: readonly string[];
}

const heard = ({ seats }: Hub): Word[] => (seats?.others() ?? []).flatMap(({ word }) => (word as Word | null) ?? []);

export const monitorTrouble = (hub: Hub, id: string): string | null =>
  new Map([...heard(hub).flatMap(({ monitors }) => monitors), ...hub.monitoring.troubles]).get(id) ?? null;

export const forgeProblem = (hub: Hub): Forge['problem'] =>
  hub.forge.problem ?? heard(hub).find(({ github }) => github)?.github ?? null;

/** Null unless the store is PostgreSQL. */
export function showSeats({ seats, settings }: Hub): { me: string; others: SeatView[] } | null {
  if (!seats) return null;
  const ours = termsOf(settings.current());
  const others = seats.others().map(({ name, offers, word }) => {
    return { name, offers, differs: differences(ours, (word as Word | null)?.terms ?? ours) };
  });
  return { me: seats.me, others };
}

export const disagreements = (hub: Hub): string[] =>
  (showSeats(hub)?.others ?? [])
    .filter(({ differs }) => differs.length > 0)
    .map(
      ({ name, differs }) => `The config of the seat ${name} differs in: ${differs.join(', ')}. Make them the same.`,
    );

export function exchangeWord(hub: Hub): void {
  const { seats, settings, monitoring, forge, feed, defer, report } = hub;
  if (!seats) return;
  let told: string[] = [];

  const speak = (): void => {
    const word: Word = {
      terms: termsOf(settings.current()),
      monitors: [...monitoring.troubles],
      github: forge.problem,
    };
    seats.say(word);
    const now = disagreements(hub);
    for (const news of now.filter((line) => !told.includes(line))) report(new Error(news), 'agreeing on a config');
    told = now;
  };
  // Whatever changes a word changes a panel.
  defer(feed.subscribe(({ type }) => type === 'panels' && speak()));
  seats.onChange(() => feed.publish({ type: 'panels' }));
  speak();
}
