// An action whose input names a CLI takes a selection, which is chosen as it is when filing.
import { useState, type ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import type { Problem } from '../api/client.ts';
import { agentOffer, chosenOf, isChosen, pick, type Picks } from '../filing/draft.ts';
import { useOptions } from '../filing/options.ts';
import { AgentSelectors, pickNames } from '../filing/selectors.tsx';
import { Failed } from '../ui/notice.tsx';
import type { SchemaField } from './schema.tsx';

interface Profile {
  /** The fields that the selectors stand for. */
  readonly names: readonly string[];
  readonly selectors: ReactNode;
  readonly complete: boolean;
  readonly input: object;
  /** A refusal may mean that the options have changed. */
  readonly readAgain: () => void;
}

const none: Profile = { names: [], selectors: null, complete: true, input: {}, readAgain: () => {} };

export function useProfile(fields: readonly SchemaField[], item: Item | undefined, problem: Problem | null): Profile {
  const takesOne = fields.some(({ name }) => name === 'cli');
  const options = useOptions(takesOne);
  const [picks, setPicks] = useState<Picks>();
  if (!takesOne) return none;

  const offer = agentOffer(picks ?? item?.selection ?? null, options.data);
  const selectors = (
    <>
      {options.isError && <Failed problem={options.error} retry={options.refetch} />}
      <div className="pairs" aria-busy={options.isPending}>
        <AgentSelectors
          offer={offer}
          disabled={!options.isSuccess}
          errorOf={(field) => (problem?.field === field ? problem.message : undefined)}
          onPick={(name, value) => setPicks(pick(offer.picks, name, value))}
        />
      </div>
    </>
  );
  const complete = options.isSuccess && isChosen(offer);
  return { names: pickNames, selectors, complete, input: chosenOf(offer), readAgain: () => void options.refetch() };
}
