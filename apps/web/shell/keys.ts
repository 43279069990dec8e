import { atom } from '../atom.ts';
import { focusNextItem } from './focus.ts';
import { singleKeys } from './preferences.ts';

export const drawer = atom<'filing' | 'settings' | null>(null);

export const shortcuts = [
  { key: 'c', does: 'File something', run: (): void => drawer.set('filing') },
  { key: '/', does: 'Search', run: (): void => document.querySelector<HTMLElement>('[type=search]')?.focus() },
  { key: 'j', does: 'Next item', run: (): void => focusNextItem(1) },
  { key: 'k', does: 'Previous item', run: (): void => focusNextItem(-1) },
  { key: '?', does: 'Settings and keys', run: (): void => drawer.set('settings') },
];

export function listenForKeys(): () => void {
  addEventListener('keydown', onKey);
  return () => removeEventListener('keydown', onKey);
}

function onKey(event: KeyboardEvent): void {
  const shortcut = shortcuts.find(({ key }) => key === event.key);
  const busy = (event.target as Element).closest('input, textarea, select, dialog');
  if (!shortcut || busy || event.metaKey || event.ctrlKey || event.altKey || singleKeys.get() !== 'on') return;
  event.preventDefault();
  shortcut.run();
}
