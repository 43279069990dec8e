import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Asks the desktop to show a link. Resolves with whether there was anything to ask. */
export async function openBrowser(link: string): Promise<boolean> {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  const opener = BROWSER || (process.platform === 'darwin' ? 'open' : (DISPLAY || WAYLAND_DISPLAY) && 'xdg-open');
  if (!opener) return false;
  const child = spawn(opener, [link], { stdio: 'ignore', detached: true });
  child.unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}
