import { randomUUID } from 'node:crypto';
import { text as readAll } from 'node:stream/consumers';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Options } from '../../../adapters/config/index.ts';
import { readText } from '../../../adapters/config/locate.ts';
import { suggestType } from '../../../adapters/config/taxonomy.ts';
import { ControlError } from '../../../adapters/control/index.ts';
import type { Item } from '../../../core/item/index.ts';
import { badUsage } from '../failure.ts';
import { follow, wantsToFollow, withFollow } from '../follow.ts';
import { examples } from '../help.ts';
import { actionLines, standing } from '../render.ts';
import { explain, withCollector, type Session } from '../session.ts';
import { note, oneLine, report } from '../terminal.ts';

interface Flags {
  readonly description?: string;
  readonly descriptionFile?: string;
  readonly type?: string;
  readonly priority?: string;
  readonly cli?: string;
  readonly model?: string;
  readonly effort?: string;
  readonly account?: string;
  readonly unsafe?: true;
  readonly requestId?: string;
}

interface Filed {
  readonly incident: Item;
  readonly launch: unknown;
}

/** With two accounts named, either choice would be a guess about whom to bill. */
function once<T>(value: T, earlier: T | undefined): T {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it only once.');
  return value;
}

export function define(command: Command): void {
  withFollow(command)
    .argument('<title>', 'what is wrong; any lines after the first become the description')
    .option('-d, --description <text>', 'more about it', once)
    .addOption(
      new Option('--description-file <file>', 'read that from a file, or from - for standard input').conflicts(
        'description',
      ),
    )
    .option('-t, --type <id>', 'from the taxonomy (default: the best match of its keywords)', once)
    .option('-p, --priority <P0-P3>', 'P0 is the most urgent (default: P2)', once)
    .option('--cli <name>', 'the agent (default, as for the next three: roles.builder)', once)
    .option('--model <name>', 'its model', once)
    .option('--effort <name>', "the model's effort", once)
    .option('--account <name>', 'the account to bill', once)
    .option('--unsafe', "bypass the agent's sandbox, if the config allows that", (_, earlier?: true) =>
      once(true, earlier),
    )
    .option('--request-id <id>', 'filing again with the same id gives the same incident', once)
    .addHelpText(
      'after',
      examples(
        'pawl file "Checkout charges tax twice" --priority P1',
        'pawl file "Worker crashes at start" --description-file crash.log --account work',
        'pawl file "Nightly export is empty" --request-id export-2027-01-02 --follow --json',
      ),
    )
    .action((title: string, flags: Flags) =>
      withCollector(command, async (session) => {
        let filed = await send(session, await requestOf(session, title, flags));
        if (wantsToFollow(command, session)) {
          note(`Filed ${oneLine(filed.incident.id)}.`);
          filed = { ...filed, incident: await follow(session, filed.incident.id) };
        }
        report(session, filed, ({ incident }) => standing(session.pawl, incident));
      }),
    );
}

async function descriptionOf({ description = '', descriptionFile: file }: Flags): Promise<string> {
  if (file === undefined) return description;
  return file === '-' ? readAll(process.stdin) : readText(file);
}

async function requestOf({ api }: Session, words: string, flags: Flags): Promise<{ requestId: string }> {
  const [title = '', ...rest] = words.trim().split(/\r?\n/);
  if (title === '') throw badUsage('The title is blank.', 'Say what is wrong: pawl file "Checkout charges tax twice"');
  const description = [rest.join('\n').trim(), await descriptionOf(flags)].filter(Boolean).join('\n\n');
  const type =
    flags.type ?? suggestType((await api.get<Options>('/incidents/options')).types, `${title} ${description}`)?.id;
  const { requestId = randomUUID(), priority, cli, model, effort, account, unsafe } = flags;
  const request = {
    requestId,
    title,
    description,
    type,
    priority: priority?.toUpperCase(),
    cli,
    model,
    effort,
    account,
    unsafe,
  };
  return request;
}

async function send(session: Session, request: { requestId: string }): Promise<Filed> {
  try {
    return await session.api.post<Filed>('/incidents', request, { timeoutMs: 120_000 });
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    throw explain(error, session, adviceOn(error, session, request.requestId));
  }
}

function adviceOn({ code, status, problem }: ControlError, { pawl }: Session, requestId: string): string[] {
  const incident = problem?.['incident'] as Item | undefined;
  if (incident) return [`It is filed as ${incident.id}. You can:`, actionLines(pawl, incident.id, incident.actions)];
  const unknown = status === 500 || ['unreachable', 'malformed', 'store-unavailable'].includes(code);
  if (unknown) return [`It may have been filed. Add --request-id ${requestId} to repeat it safely.`];
  if (status === 413) return ['Shorten the description, or put the long part in the repository and name the file.'];
  return status === 409 ? ['Use another --request-id, or leave it out.'] : ['Nothing was filed.'];
}
