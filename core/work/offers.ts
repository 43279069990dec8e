// What a person should know, or find filled in, before they take an action.
import { accountOf } from '../attempt/index.ts';
import { moment, type Action, type Viewer } from '../item/index.ts';
import type { Work } from './context.ts';

const cautions: Readonly<Record<string, string>> = {
  cancel: 'This ends the item, and any children, for good. Whatever has been built is kept.',
  discard: 'This throws away the work that has not landed. It cannot be undone.',
  rollback: 'This deploys the commit that was live before, and holds all releases until you lift the hold.',
  'force-deploy': 'This deploys a commit that lacks the last verified one, so production may lose changes.',
};

const startsBuilder = ['dispatch', 'start', 'build', 'retry', 'repair', 'revise', 'answer'];

export function annotate(action: Action, work: Work, viewer: Viewer): Action {
  const caution = startsBuilder.includes(action.name) ? limitOn(work, viewer) : cautions[action.name];
  if (caution) return { ...action, caution };
  if (action.name !== 'edit' || !viewer.detail) return action;
  const fields = Object.entries(action.input['properties'] as Record<string, object>);
  const properties = Object.fromEntries(
    fields.map(([name, field]) => [name, { ...field, default: work.filing[name as keyof Work['filing']] }]),
  );
  return { ...action, input: { ...action.input, properties } };
}

function limitOn({ profile, filing }: Work, { desk, policy, at }: Viewer): string | undefined {
  const account = accountOf(profile ?? filing.selection ?? policy.roles.builder);
  const limit = desk.closed.find((closed) => closed.account === account && closed.until > at);
  return limit && `The account ${account} is rate limited until ${moment(limit.until)}. Work on it waits till then.`;
}
