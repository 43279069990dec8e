import { useRef, useState, type ReactNode } from 'react';
import type { Action, Item } from '../../../core/item/index.ts';
import type { Problem } from '../api/client.ts';
import { act, proposal, type Subject } from './act.ts';
import { fieldsOf } from './schema.tsx';

export function ActionButton({ subject, action }: { subject: Subject; action: Action }): ReactNode {
  const [busy, setBusy] = useState(false);
  const sending = useRef(false);

  async function take({ detail: clicks }: { detail: number }): Promise<void> {
    // By a double click's second half, another action may be under the pointer.
    if (sending.current || clicks > 1) return;
    if (action.caution || fieldsOf(action).length > 0) return proposal.set({ subject, action });
    setBusy((sending.current = true));
    await act(subject, action.name).catch((problem: Problem) => proposal.set({ subject, action, problem }));
    setBusy((sending.current = false));
  }

  return (
    <button
      // A new element for a new action, so that Enter never takes one that the person has not moved to.
      key={action.name}
      type="button"
      className={action.primary ? 'button primary' : 'button'}
      aria-disabled={busy}
      onClick={(event) => void take(event)}
    >
      {action.label}
    </button>
  );
}

const LIKELIEST = 4;

/** The server puts the likeliest first. Where there are many, the rest wait behind one button. */
export function Actions({ item }: { item: Item }): ReactNode {
  const [all, showAll] = useState(false);
  const many = item.actions.length > LIKELIEST + 2;
  return (
    <div className="actions" role="group" aria-label="Actions">
      {item.actions.slice(0, many && !all ? LIKELIEST : undefined).map((action) => (
        <ActionButton key={action.name} subject={item} action={action} />
      ))}
      {many && (
        <button type="button" className="button quiet" aria-expanded={all} onClick={() => showAll(!all)}>
          {all ? 'Fewer' : `${item.actions.length - LIKELIEST} more`}
        </button>
      )}
    </div>
  );
}
