import { currentRoute, itemLink, pageLink, replaceRoute } from '../route.ts';
import { post, SESSION_KEY } from './client.ts';

const hasCode = (): boolean => currentRoute().page === 'sign-in';

/** Trades the one-time code in a link from `pawl open` for a session. A spent code leaves any earlier session as it is. */
export async function signInFromLink(): Promise<void> {
  addEventListener('hashchange', () => hasCode() && location.reload());
  if (!hasCode()) return;
  const [code, item] = currentRoute().rest;
  replaceRoute(item ? itemLink(item) : pageLink(''));
  const session = await post<{ key: string }>('/session', { code }).catch(() => null);
  if (session) localStorage.setItem(SESSION_KEY, session.key);
}

export async function signOut(): Promise<void> {
  await post('/session/end', {});
  localStorage.removeItem(SESSION_KEY);
  location.reload();
}
