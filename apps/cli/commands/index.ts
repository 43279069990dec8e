import type { Command } from 'commander';

interface Entry {
  readonly summary: string;
  /** The module adds the command's arguments, flags, examples and action. */
  load(): Promise<{ define(command: Command): void }>;
}

/** In the order that `pawl --help` shows. */
export const commands: Readonly<Record<string, Entry>> = {
  demo: { summary: 'watch the whole job on a sample service', load: () => import('./demo.ts') },
  init: { summary: 'write a config for this project', load: () => import('./init.ts') },
  doctor: { summary: 'test every edge, and say how to mend each', load: () => import('./doctor.ts') },
  serve: { summary: 'run the collector', load: () => import('./serve.ts') },
  open: { summary: 'open the board, signed in', load: () => import('./open.ts') },
  file: { summary: 'file an incident', load: () => import('./file.ts') },
  intent: { summary: 'file planned work, ideas or research', load: () => import('./intent.ts') },
  list: { summary: 'list items, newest first', load: () => import('./list.ts') },
  show: { summary: 'show one item and what can be done with it', load: () => import('./show.ts') },
  search: { summary: 'find items by their words', load: () => import('./search.ts') },
  logs: { summary: "print the logs of an item's attempts", load: () => import('./logs.ts') },
  do: { summary: 'take an action on an item, or on the desk', load: () => import('./do.ts') },
  checkout: { summary: "take an item's work into your own hands", load: () => import('./checkout.ts') },
  submit: { summary: 'hand it back for checks and review', load: () => import('./submit.ts') },
  import: { summary: 'import past incidents from a file', load: () => import('./import.ts') },
  kanboard: { summary: 'repair the cards in Kanboard', load: () => import('./kanboard.ts') },
  monitor: { summary: 'triage what monitors have found', load: () => import('./monitor.ts') },
  ask: { summary: 'ask the owner whether to fix an incident', load: () => import('./ask.ts') },
  answer: { summary: 'answer such a question', load: () => import('./answer.ts') },
  decide: { summary: 'decide to fix an incident', load: () => import('./decide.ts') },
  trust: { summary: 'show the ladder; promote, correct or hold', load: () => import('./trust.ts') },
  token: { summary: 'print the credential of an assistant or a supervisor', load: () => import('./token.ts') },
  backup: { summary: 'copy the data to a folder', load: () => import('./backup.ts') },
  restore: { summary: 'bring a backup into an empty store', load: () => import('./restore.ts') },
  mcp: { summary: 'let an assistant list, read and file items', load: () => import('./mcp.ts') },
  run: { summary: 'start a supervised run', load: () => import('./run.ts') },
  diagram: { summary: 'draw a table', load: () => import('./diagram.ts') },
  check: { summary: 'explore every state of some tables, and check their rules', load: () => import('./check.ts') },
};
