import type { Command } from 'commander';
import { ControlError } from '../../../adapters/control/index.ts';
import type { Action, Item } from '../../../core/item/index.ts';
import { badUsage, Failure } from '../failure.ts';
import { follow, isAtRest, wantsToFollow, withFollow } from '../follow.ts';
import { examples } from '../help.ts';
import { readInput, type Schema } from '../input.ts';
import { wholeNumber } from '../listing.ts';
import { actionLines, standing } from '../render.ts';
import { explain, findItem, itemPath, withCollector, type Session } from '../session.ts';
import { report } from '../terminal.ts';

/** An item or the desk. */
interface Target {
  readonly id: string;
  readonly path: string;
  readonly revision: number;
  readonly actions: readonly Action[];
}

export function define(command: Command): void {
  withFollow(command)
    .argument('<id>', 'an id, the start of one, or `desk`')
    .argument('[action]', 'leave it out to see which are on offer')
    .argument('[input...]', "the action's input, as --name value or name=value; bare text goes to its first field")
    .option('--revision <number>', 'refuse if the item has changed since this revision', wholeNumber)
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'pawl do inc-3f9a',
        'pawl do inc-3f9a release',
        'pawl do inc-3f9a answer "Round half up, per line"',
        'pawl do desk',
      ),
    )
    .action((id: string, name: string | undefined, words: string[], flags: { revision?: number }) =>
      withCollector(command, async (session) => {
        const target = await targetOf(session, id);
        if (name === undefined) {
          return report(session, { actions: target.actions }, () => onOffer(session, target).join('\n'));
        }
        const answer = await act(session, { ...target, revision: flags.revision ?? target.revision }, name, words);
        if (id === 'desk') return report(session, answer, () => `desk: ${name} is done.`);
        const busy = wantsToFollow(command, session) && !isAtRest(answer as Item);
        const item = busy ? await follow(session, target.id) : (answer as Item);
        report(session, item, () => standing(session.pawl, item));
      }),
    );
}

async function targetOf(session: Session, id: string): Promise<Target> {
  if (id === 'desk') return { ...(await session.api.get<Target>('/desk')), id, path: '/desk' };
  const item = await findItem(session, id);
  return { ...item, path: itemPath(item.id) };
}

const onOffer = ({ pawl }: Session, { id, actions }: Pick<Target, 'id' | 'actions'>): string[] =>
  actions.length > 0 ? ['You can:', actionLines(pawl, id, actions)] : [`No action is open on ${id} now.`];

/** For an action that is not on offer there is no schema. It is sent all the same, since only the table can say why not. */
function inputFor(session: Session, target: Target, name: string, words: readonly string[]): object {
  const action = target.actions.find((offered) => offered.name === name);
  try {
    return readInput(words, action?.input ?? textFields(words));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!action) return {};
    throw badUsage(`${name}: ${error.message}`, 'Usage:', actionLines(session.pawl, target.id, [action]));
  }
}

const textFields = (words: readonly string[]): Schema => ({
  properties: Object.fromEntries(
    words.flatMap((word) => /(?<=^--)[\w-]+|^\w+(?==)/.exec(word) ?? []).map((key) => [key, {}]),
  ),
});

async function act(session: Session, target: Target, name: string, words: readonly string[]): Promise<unknown> {
  const body = { ...inputFor(session, target, name, words), revision: target.revision };
  try {
    return await session.api.post(`${target.path}/actions/${encodeURIComponent(name)}`, body);
  } catch (error) {
    if (!(error instanceof ControlError && error.failure === 'refused')) throw error;
    const actions = (error.problem?.['actions'] as Action[] | undefined) ?? target.actions;
    throw explain(error, session, onOffer(session, { id: target.id, actions }));
  }
}
