import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { stripControls } from '../../../core/untrusted.ts';

/** Text that anyone may have written. It is never markup or a link, and so cannot leave its frame. */
export function Untrusted({ text }: { text: string }): ReactNode {
  return (
    <figure className="untrusted">
      <figcaption>
        <ShieldAlert />
        Untrusted text from production
      </figcaption>
      <pre tabIndex={0}>{stripControls(text)}</pre>
    </figure>
  );
}
