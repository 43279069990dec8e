import { Argument, type Command } from 'commander';
import { Failure } from '../failure.ts';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { actOn, findItem, withCollector } from '../session.ts';
import { report } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('<question>', 'a question, or the incident whose fix it asks about')
    .addArgument(new Argument('<choice>').choices(['yes', 'no']))
    .argument('[note]', 'the builder is given it')
    .option('--incident <id>', 'refuse unless the question is about this incident')
    .option('--scope <scope>', 'refuse unless the question is in this scope')
    .addHelpText('after', examples('pawl answer que-3f9a yes', 'pawl answer que-3f9a no "It is the load test"'))
    .action((prefix: string, choice: string, text: string | undefined, flags: { incident?: string; scope?: string }) =>
      withCollector(command, async (session) => {
        const named = await findItem(session, prefix);
        const question = named.incident?.question ? await findItem(session, named.incident.question) : named;
        if (question.kind !== 'question') {
          const advice = `To answer an agent, use \`${session.pawl} do ${named.id} answer TEXT\`.`;
          throw new Failure('no-question', `No question about a fix is open on ${named.id}.`, [advice]);
        }
        const answered = await actOn(session, question, 'answer', {
          choice,
          text,
          incident: flags.incident,
          scope: flags.scope,
        });
        report(session, answered, () => standing(session.pawl, answered));
      }),
    );
}
