// Random runs through a world.
import fc from 'fast-check';
import { Play } from '../../core/machine/check/play.ts';
import { Stage } from '../../core/machine/check/stage.ts';

export const choices = (length) => fc.noBias(fc.array(fc.nat(), { minLength: length, maxLength: length }));

/** Left to chance, a run would be cancelled long before a deploy. So most choices are among the moves that get on. */
export function walk(world, rules, numbers) {
  const play = new Play(world, new Stage(world, rules));
  for (const number of numbers) {
    const die = number % 40;
    const moves = play.moves.filter(({ escapes }) => !escapes);
    const liked = moves.filter((move) => die === 0 || (!givesUp(move) && (die < 5 || getsOn(move))));
    const among = liked.length > 0 ? liked : moves;
    if (among.length > 0) play.make(among[Math.floor(number / 40) % among.length]);
  }
  return play;
}

const givesUp = ({ step }) => ['cancel', 'discard', 'resolve', 'import'].includes(step?.event.type);

function getsOn({ delivers, step }) {
  if (delivers || !step) return delivers;
  const { machine, event, before, after } = step;
  if (event.type === 'resume') return true;
  if (['diagnose', 'revise', 'submit', 'replan', 'reroute'].includes(event.type)) return false;
  if (event.result?.outcome === 'already-satisfied') return false;
  if (event.actor === 'owner')
    return machine.table.states[before.state].waitsOn === 'person' && step.effects.length > 0;
  return (
    after.state !== 'needs-attention' && (event.type === 'claim' || 'ticket' in event || after.state !== before.state)
  );
}
