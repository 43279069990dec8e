import type { ReactNode } from 'react';
import type { Item } from '../../../core/item/index.ts';
import { oneLine, stripControls } from '../../../core/untrusted.ts';
import { Actions } from '../item/actions.tsx';
import { itemLink } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import { Countdown } from '../ui/time.tsx';

export function QuestionCard({ item }: { item: Item }): ReactNode {
  const { id, title, description, display, links } = item;
  return (
    <li className="card">
      <header>
        <a href={itemLink(id)}>
          <strong>{oneLine(title)}</strong>
        </a>
        <Badge {...display} />
        {display.until !== null && (
          <span className="muted">
            the default applies <Countdown to={display.until} />
          </span>
        )}
      </header>
      {description && <p className="verbatim">{stripControls(description)}</p>}
      <p className="muted verbatim">{stripControls(display.explanation)}</p>
      <div className="line">
        <Actions item={item} />
        {links.map((incident) => (
          <a key={incident} href={itemLink(incident)}>
            Its incident
          </a>
        ))}
      </div>
    </li>
  );
}
