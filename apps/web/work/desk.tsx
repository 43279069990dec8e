import type { ReactNode } from 'react';
import type { DeskSummary } from '../../collector/board/desk.ts';
import { useLive } from '../api/queries.ts';
import { ActionButton } from '../item/actions.tsx';
import { Notice } from '../ui/notice.tsx';

export const useDesk = (): DeskSummary | undefined => useLive<DeskSummary>('/board/desk').data;

/** What holds up every item at once: a limited account, or releases held after a rollback. */
export function DeskNotice(): ReactNode {
  const desk = useDesk();
  if (!desk?.notices.length) return null;
  const subject = { id: 'desk', title: desk.notices.join(' '), revision: null };
  return (
    <Notice tone="waiting">
      <span>{subject.title}</span>
      {desk.actions.map((action) => (
        <ActionButton key={action.name} subject={subject} action={action} />
      ))}
    </Notice>
  );
}
