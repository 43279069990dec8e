import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { stripControls } from '../../../core/untrusted.ts';
import { explanationOf } from '../format.ts';
import { Badge } from '../ui/badge.tsx';
import { Progress } from '../work/progress.tsx';

export function Explanation({ item }: { item: Item }): ReactNode {
  return (
    <>
      <div className="line">
        <Badge {...item.display} />
        <Progress item={item} />
      </div>
      <p className="verbatim" aria-live="polite">
        {stripControls(explanationOf(item.display))}
      </p>
    </>
  );
}

export function Findings({ findings }: { findings: readonly string[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <ul className="findings">
      {findings.map((finding, index) => (
        <li key={index} className="verbatim">
          {stripControls(finding)}
        </li>
      ))}
    </ul>
  );
}
