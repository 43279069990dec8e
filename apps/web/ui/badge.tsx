import { Circle, CircleAlert, CircleCheck, CircleDot, CircleX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Display } from '../../../core/item/index.ts';

/** Each tone has a shape too, so that colour is never the only sign. */
const icons: Record<Display['tone'], LucideIcon> = {
  neutral: Circle,
  active: CircleDot,
  waiting: CircleAlert,
  bad: CircleX,
  good: CircleCheck,
};

export function Badge({ tone, label }: Pick<Display, 'tone' | 'label'>): ReactNode {
  const Icon = icons[tone];
  return (
    <span className="badge" data-tone={tone}>
      <Icon />
      {label}
    </span>
  );
}
