import type { Command } from 'commander';
import type { Item } from '../../../core/item/index.ts';
import { follow, isAtRest, wantsToFollow, withFollow } from '../follow.ts';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { findItem, itemPath, withCollector } from '../session.ts';
import { report } from '../terminal.ts';

export function define(command: Command): void {
  withFollow(command)
    .argument('<id>', 'an id, or the start of one')
    .addHelpText('after', examples('pawl submit inc-3f9a'))
    .action((prefix: string) =>
      withCollector(command, async (session) => {
        const { id } = await findItem(session, prefix);
        const answer = await session.api.post<Item>(`${itemPath(id)}/submit`, {});
        const item = wantsToFollow(command, session) && !isAtRest(answer) ? await follow(session, id) : answer;
        report(session, item, () => standing(session.pawl, item));
      }),
    );
}
