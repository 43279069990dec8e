// The `plans` panel: this Pawl's runs, and those of each harness that it watches.
import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { OWN_HARNESS } from '../../../core/run/harness.ts';
import type { HarnessPlans } from '../../../adapters/control/plans.ts';
import { useLive } from '../api/queries.ts';
import { words } from '../format.ts';
import { Page } from '../shell/page.tsx';
import { Empty, Fact, Facts } from '../ui/facts.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { Ago } from '../ui/time.tsx';
import { Rows } from '../work/row.tsx';

export function PlansPage(): ReactNode {
  const own = useLive<{ items: Item[] }>('/items?kind=run&archived=false&limit=1000');
  const state = useLive<{ plans: HarnessPlans[] }>('/state');
  return (
    <Page title="Runs">
      <section className="group" aria-label="This project">
        <h2>This project</h2>
        <Loaded query={own}>
          {({ items }) =>
            items.length > 0 ? (
              <Rows items={items} />
            ) : (
              <Empty>
                No run yet. Start one with <code>pawl run submit plan.yaml</code>.
              </Empty>
            )
          }
        </Loaded>
      </section>
      <Loaded query={state}>
        {({ plans }) => plans.map((each) => each.harness !== OWN_HARNESS && <Harness key={each.harness} {...each} />)}
      </Loaded>
    </Page>
  );
}

function Harness({ harness, runs, updatedAt, stale, error }: HarnessPlans): ReactNode {
  return (
    <section className="group" aria-label={harness}>
      <h2>{harness}</h2>
      {stale && (
        <Notice tone="waiting">
          {error}{' '}
          {updatedAt === null ? (
            'It has not answered yet.'
          ) : (
            <>
              Last read <Ago at={updatedAt} />.
            </>
          )}
        </Notice>
      )}
      {runs.length === 0 && updatedAt !== null && <Empty>No run.</Empty>}
      <Facts>
        {runs.map(({ runId, owner, state, title }) => (
          <Fact key={runId} name={words(state)}>
            {title} <span className="muted">{`${runId}, ${owner}`}</span>
          </Fact>
        ))}
      </Facts>
    </section>
  );
}
