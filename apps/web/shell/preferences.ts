import { atom, type Atom } from '../atom.ts';

function remembered(name: string, fallback: string): Atom<string> {
  const preference = atom(localStorage.getItem(name) ?? fallback);
  preference.subscribe(() => localStorage.setItem(name, preference.get()));
  return preference;
}

export const theme = remembered('pawl.theme', 'system');
export const singleKeys = remembered('pawl.keys', 'on');

export function applyTheme(): void {
  const apply = (): void => document.documentElement.setAttribute('data-theme', theme.get());
  theme.subscribe(apply);
  apply();
}
