import { type Assignment, SelectionError } from './agent.ts';

/** The home of the account to bill, once the selection is known to be allowed. No default ever stands in for it. */
export function authorize({ selection, settings: { accountHome, permissions = ['safe'] } }: Assignment): string {
  const mode = selection.unsafe ? 'unsafe' : 'safe';
  if (!permissions.includes(mode)) throw new SelectionError(`The agent ${selection.cli} does not allow ${mode} mode.`);
  if (selection.account === null) throw new SelectionError(`No account of ${selection.cli} is selected.`);
  if (!accountHome) throw new SelectionError(`The agent ${selection.cli} has no account ${selection.account}.`);
  return accountHome;
}
