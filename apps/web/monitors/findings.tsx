import type { ReactNode } from 'react';
import type { Finding } from '../../../core/signal/index.ts';
import { useLive } from '../api/queries.ts';
import { itemLink } from '../route.ts';
import { Notice } from '../ui/notice.tsx';

/** Signs that the monitoring itself needs care. */
export function FindingNotices(): ReactNode {
  const findings = useLive<{ findings: Finding[] }>('/findings').data?.findings ?? [];
  return findings.map(({ name, monitor, detail, items }) => (
    <Notice key={`${name} ${monitor ?? items[0]}`} tone="waiting">
      <span>
        <strong>{monitor ? `${name} (${monitor})` : name}</strong> {detail}
      </span>
      {items.slice(0, 3).map((id) => (
        <a key={id} href={itemLink(id)}>
          {id}
        </a>
      ))}
    </Notice>
  ));
}
