import type { ReactNode } from 'react';
import type { Display, Item } from '../../../core/item/index.ts';
import { oneLine } from '../../../core/untrusted.ts';
import { costOf, count, selectionOf, words } from '../format.ts';
import { Fact, Facts } from '../ui/facts.tsx';
import { Moment } from '../ui/time.tsx';

const actors: Record<NonNullable<Display['waitingOn']>, string> = { person: 'You', agent: 'An agent', system: 'Pawl' };

export function Properties({ item }: { item: Item }): ReactNode {
  const { display, selection, cost, occurredAt, source, resolution, pull } = item;
  const built = item.attempts.some(({ role }) => role === 'builder' || role === 'checks');
  const { repairs, escalations } = (built && item.detail?.allowances) || {};
  return (
    <aside className="properties" aria-label="Properties">
      <Facts>
        <Fact name="Next to act">{display.waitingOn && actors[display.waitingOn]}</Fact>
        <Fact name="Goal">{words(display.goal)}</Fact>
        <Fact name="Job">{words(display.job)}</Fact>
        <Fact name="Deployment">{words(display.deployment)}</Fact>
        {pull && (
          <>
            <Fact name="Pull request">
              <a href={pull.url} target="_blank" rel="noreferrer">{`#${pull.number}, ${pull.status}`}</a>
            </Fact>
            <Fact name="Required checks">{words(pull.ci)}</Fact>
          </>
        )}
      </Facts>
      <Facts>
        <Fact name="Priority">{item.priority}</Fact>
        <Fact name="Type">{item.type && words(item.type)}</Fact>
        <Fact name="Source">{words(source.kind)}</Fact>
        <Fact name="Occurred">{occurredAt && oneLine(`${occurredAt.date} (${occurredAt.precision})`)}</Fact>
        <Fact name="Filed">
          <Moment at={item.filedAt} />
        </Fact>
        <Fact name="Resolved">{resolution && <Moment at={resolution.at} />}</Fact>
      </Facts>
      <Facts>
        <Fact name="CLI">{selection?.cli}</Fact>
        <Fact name="Model">{selection?.model}</Fact>
        <Fact name="Effort">{selection?.effort}</Fact>
        <Fact name="Account">{selection?.account}</Fact>
        <Fact name="Unsafe">{selection && (selection.unsafe ? 'On' : 'Off')}</Fact>
      </Facts>
      <Facts>
        <Fact name={item.family ? 'Family cost' : 'Cost'}>{costOf(cost)}</Fact>
        <Fact name="Tokens">{cost.tokens > 0 && count(cost.tokens)}</Fact>
        {repairs && repairs.of > 0 && <Fact name="Repairs">{`${repairs.used} of ${repairs.of}`}</Fact>}
        {escalations && escalations.of > 0 && (
          <>
            <Fact name="Escalations">{`${escalations.used} of ${escalations.of}`}</Fact>
            <Fact name="Next profile">{escalations.next ? selectionOf(escalations.next) : 'None left'}</Fact>
          </>
        )}
      </Facts>
    </aside>
  );
}
