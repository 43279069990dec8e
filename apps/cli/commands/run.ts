import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { loadPlan } from '../../../adapters/config/runs.ts';
import { ControlError } from '../../../adapters/control/index.ts';
import type { Item } from '../../../core/item/index.ts';
import { follow } from '../follow.ts';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { explain, withCollector, type Session } from '../session.ts';
import { report } from '../terminal.ts';

interface Flags {
  readonly requestId?: string;
  readonly follow?: true;
}

export function define(command: Command): void {
  command
    .command('submit')
    .description('start a run, which goes on without this command')
    .argument('<plan>', 'a YAML file: a title, and phases that each have a name, a brief and a gate')
    .option('--request-id <id>', 'submitting again with the same id gives the same run')
    .option('-f, --follow', 'show progress until the run ends or needs you')
    .addHelpText('after', examples('pawl run submit plan.yaml', 'pawl run submit plan.yaml --request-id port-1 --json'))
    .action(async (file: string, flags: Flags, self: Command) => {
      const request = { requestId: flags.requestId ?? randomUUID(), ...loadPlan(resolve(file)) };
      await withCollector(self, async (session) => {
        const submitted = await submit(session, request);
        const run = flags.follow ? await follow(session, submitted.id) : submitted;
        report(session, { run }, () => standing(session.pawl, run));
      });
    });
}

async function submit(session: Session, request: { requestId: string }): Promise<Item> {
  try {
    return (await session.api.post<{ run: Item }>('/runs', request)).run;
  } catch (error) {
    if (!(error instanceof ControlError) || error.failure !== 'unreachable') throw error;
    throw explain(error, session, [`It may have started. Add --request-id ${request.requestId} to repeat it safely.`]);
  }
}
