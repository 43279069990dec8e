import type { Command } from 'commander';
import { ControlError } from '../../../adapters/control/index.ts';
import type { AttemptView, Item } from '../../../core/item/index.ts';
import { Failure } from '../failure.ts';
import { watch } from '../follow.ts';
import { examples } from '../help.ts';
import { standing } from '../render.ts';
import { findItem, itemPath, withCollector, type Session } from '../session.ts';
import { clean, jsonOf, note, oneLine, paint, pour, print } from '../terminal.ts';

export function define(command: Command): void {
  command
    .argument('<id>', 'an id, or the start of one')
    .argument('[attempt]', "only this attempt's id, or only this role")
    .option('-f, --follow', 'keep printing until the item ends or needs you')
    .addHelpText('after', examples('pawl logs inc-3f9a -f', 'pawl logs inc-3f9a reviewer'))
    .action((prefix: string, only: string | undefined, flags: { follow?: true }) =>
      withCollector(command, (session) => logs(session, prefix, only, flags.follow ?? false)),
    );
}

async function logs(session: Session, prefix: string, only: string | undefined, live: boolean): Promise<void> {
  const found = await findItem(session, prefix);
  const transcripts = new Map<string, Transcript>();
  const catchUp = async ({ attempts }: Item): Promise<void> => {
    for (const attempt of attempts.filter(({ id, role }) => [undefined, id, role].includes(only))) {
      if (!transcripts.has(attempt.id)) await pour(headingOf(session, attempt, transcripts.size === 0));
      const transcript = transcripts.get(attempt.id) ?? { id: attempt.id, length: 0, whole: false };
      transcripts.set(attempt.id, transcript);
      if (!transcript.whole) await read(session, found.id, transcript, live && attempt.outcome === null);
      transcript.whole = attempt.outcome !== null;
    }
  };
  const item = live ? await watch(session, found.id, catchUp) : await catchUp(found).then(() => found);

  if (only !== undefined && transcripts.size === 0) {
    const known = item.attempts.map(({ id, role }) => `  ${id}  ${role}`);
    throw new Failure('not-found', `${item.id} has no attempt "${only}". It has ${known.length}:`, known);
  }
  if (session.json) print(transcripts.size === 0 ? '{"logs":[]}' : '"}\n]}');
  else if (live || transcripts.size === 0) note(standing(session.pawl, item));
}

interface Transcript {
  readonly id: string;
  /** Characters seen so far, which a second read skips. */
  length: number;
  whole: boolean;
}

/** A log may be longer than a string can be, so the JSON is left open inside each `text`. */
function headingOf({ json }: Session, { id, role }: AttemptView, first: boolean): string {
  if (!json) return `${paint('bold', `── ${role} ${oneLine(id)}`)}\n`;
  return `${first ? '{"logs":[' : '"},'}\n{"id":${jsonOf(id)},"role":${jsonOf(role)},"text":"`;
}

async function read({ api, json }: Session, item: string, transcript: Transcript, live: boolean): Promise<void> {
  const path = `${itemPath(item)}/attempts/${encodeURIComponent(transcript.id)}/log${live ? '?follow=true' : ''}`;
  let position = 0;
  try {
    for await (const chunk of await api.stream(path)) {
      const fresh = chunk.slice(Math.max(0, transcript.length - position));
      position += chunk.length;
      transcript.length += fresh.length;
      await pour(json ? jsonOf(fresh).slice(1, -1) : clean(fresh));
    }
  } catch (error) {
    // An attempt that was never admitted has no log.
    if (!(error instanceof ControlError && error.status === 404)) throw error;
  }
}
