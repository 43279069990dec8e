// A written-out expectation: some moves through a world, each with what must come of it.
//
//   a: the reviewer approves => approved                the stream's condition, once the letters are delivered
//   a: owner sends release => integrating +integrate    and an effect that must have been ordered on the way
//   a: owner sends pause => -stop                       and one that must not
//   a: owner sends retry => refused not-now
//   b => queued                                         no move: another stream's condition
//   a: owner sends cancel ...                           the letters stay under way
import { Play, streamOf, type Played } from './play.ts';
import type { Complaint } from './rule.ts';
import { NoSuchMove, Stage } from './stage.ts';
import type { World } from './world.ts';

export interface Story {
  readonly name: string;
  readonly world: World;
  readonly lines: readonly string[];
}

export function story(name: string, world: World, ...texts: string[]): Story {
  const lines = texts.flatMap((text) => text.split('\n')).map((line) => line.trim());
  return { name, world, lines: lines.filter(Boolean) };
}

/** The first line that does not come true, and why. `watch` sees every move that is made. */
export function unmet({ world, lines }: Story, watch?: (played: Played) => void): Complaint {
  let current = 'the opening';
  try {
    const play = new Play(world, new Stage(world, [], { idle: true }));
    for (current of lines) {
      const complaint = follow(play, current);
      if (complaint) return `${current}\n${complaint}`;
    }
    if (watch) play.trail.forEach(watch);
    return null;
  } catch (error) {
    if (error instanceof NoSuchMove) return `${current}\n${error.message}`;
    throw error;
  }
}

function follow(play: Play, line: string): Complaint {
  const [subject = '', expected = ''] = line.split(' => ');
  const says = subject.replace(/ \.\.\.$/, '');
  const isMove = says.includes(': ');
  const start = play.trail.length;
  if (isMove) play.say(says);
  if (isMove && says === subject) play.settle();

  const steps = play.trail.slice(start).map(({ step }) => step);
  const refusal = steps[0]?.refusal?.refusal;
  const condition = refusal ? `refused ${refusal}` : play.describe(isMove ? streamOf(says) : says);
  const ordered = steps.flatMap((step) => step?.effects.map(({ type }) => type) ?? []);

  const words = expected.split(' ').filter(Boolean);
  const wanted = words.filter((word) => !/^[+-]/.test(word)).join(' ');
  const met =
    (wanted === '' ? !refusal : wanted === condition) &&
    words.every((word) => !/^[+-]/.test(word) || ordered.includes(word.slice(1)) === word.startsWith('+'));
  return !met && `It came to: ${[condition, ...ordered.map((type) => `+${type}`)].join(' ')}`;
}
