import type { ReactNode } from 'react';
import { CheckField, choices, SelectField } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Moment } from '../ui/time.tsx';
import { useDesk } from '../work/desk.tsx';
import type { AgentOffer, Picks } from './draft.ts';

const labels: Record<keyof Picks, string> = {
  cli: 'CLI',
  model: 'Model',
  effort: 'Reasoning effort',
  account: 'Account',
};
export const pickNames = Object.keys(labels) as (keyof Picks)[];

interface Props {
  readonly offer: AgentOffer;
  readonly disabled: boolean;
  readonly errorOf: (field: string) => string | undefined;
  readonly onPick: (name: keyof Picks, value: string) => void;
}

export function AgentSelectors({ offer: { lists, picks }, disabled, errorOf, onPick }: Props): ReactNode {
  const limit = useDesk()?.limited.find(({ account }) => account === `${picks.cli}/${picks.account}`);

  function promptFor(name: keyof Picks): string {
    if (lists[name].length > 0 || lists.cli.length === 0) return 'Choose…';
    if (picks.cli === '') return 'Choose a CLI first';
    return name === 'effort' && lists.model.length > 0 && picks.model === '' ? 'Choose a model first' : 'Not needed';
  }

  return (
    <>
      {pickNames.map((name) => (
        <SelectField
          key={name}
          required
          label={labels[name]}
          options={choices(lists[name])}
          prompt={promptFor(name)}
          value={picks[name]}
          disabled={disabled}
          error={errorOf(name)}
          onChange={(value) => onPick(name, value)}
        />
      ))}
      {limit && (
        <Notice tone="waiting">
          <span>
            The account {picks.account} is rate limited until <Moment at={limit.until} />. Work on it waits till then.
          </span>
        </Notice>
      )}
    </>
  );
}

interface UnsafeProps extends Omit<Props, 'onPick'> {
  readonly value: boolean;
  readonly onChange: (value: boolean) => void;
}

export function UnsafeField({ offer: { permissions, picks }, disabled, errorOf, ...editing }: UnsafeProps): ReactNode {
  const allowed = permissions.includes('unsafe');
  const rule = !allowed
    ? `It is not allowed for ${picks.cli}.`
    : permissions.includes('safe')
      ? ''
      : `${picks.cli} runs only this way.`;
  return (
    <CheckField
      {...editing}
      label="Unsafe"
      hint={`Turns off the agent's sandbox, so it can do whatever your user can on this machine. ${picks.cli && rule}`}
      disabled={disabled || !allowed}
      error={errorOf('unsafe')}
    />
  );
}
