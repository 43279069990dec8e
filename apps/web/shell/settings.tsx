import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { signOut } from '../api/session.ts';
import { useAtom } from '../atom.ts';
import { words } from '../format.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Fact, Facts } from '../ui/facts.tsx';
import { CheckField, SelectField } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { shortcuts } from './keys.ts';
import { singleKeys, theme } from './preferences.ts';

const themes = ['system', 'light', 'dark'].map((id) => ({ id, label: words(id) }));

export function Settings({ onClose }: { onClose: () => void }): ReactNode {
  const leaving = useMutation({ mutationFn: signOut });
  return (
    <Dialog drawer title="Settings" onClose={onClose}>
      <div className="form">
        <SelectField label="Theme" options={themes} value={useAtom(theme)} onChange={theme.set} />
        <CheckField
          label="Single-key shortcuts"
          value={useAtom(singleKeys) === 'on'}
          onChange={(on) => singleKeys.set(on ? 'on' : 'off')}
        />
        <Facts>
          {shortcuts.map(({ key, does }) => (
            <Fact key={key} name={does}>
              <kbd>{key}</kbd>
            </Fact>
          ))}
          <Fact name="Submit a form">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd>
          </Fact>
        </Facts>
        <p className="muted">
          Agents, accounts, slots and notifications are set in <code>pawl.yaml</code>.
        </p>
        {leaving.error && <Notice tone="bad">{leaving.error.message}</Notice>}
        <footer>
          <button type="button" className="button" onClick={() => leaving.mutate()}>
            Sign out
          </button>
        </footer>
      </div>
    </Dialog>
  );
}
