import { Plus, Settings as Cog } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { connection } from '../api/live.ts';
import { useAtom } from '../atom.ts';
import { FilingDrawer } from '../filing/drawer.tsx';
import { ActionDialog } from '../item/action-dialog.tsx';
import { pages } from '../pages.ts';
import { pageLink, useRoute } from '../route.ts';
import { Notice } from '../ui/notice.tsx';
import { Moment } from '../ui/time.tsx';
import { useDesk } from '../work/desk.tsx';
import { drawer, listenForKeys } from './keys.ts';
import { Settings } from './settings.tsx';

const closeDrawer = (): void => drawer.set(null);

export function App(): ReactNode {
  const { page, rest } = useRoute();
  const link = useAtom(connection);
  const open = useAtom(drawer);
  useEffect(listenForKeys, []);
  useEffect(() => {
    scrollTo(0, 0);
  }, [page, rest[0]]);
  if (link.is === 'signed-out') return <SignedOut />;

  const { id, View } = pages.find((entry) => entry.id === page) ?? pages[0];
  return (
    <div className="app">
      <Navigation current={id} />
      <main tabIndex={-1}>
        {link.is === 'lost' && <Lost lastGood={link.lastGood} />}
        <View key={rest[0]} />
      </main>
      {open === 'filing' && <FilingDrawer onClose={closeDrawer} />}
      {open === 'settings' && <Settings onClose={closeDrawer} />}
      <ActionDialog />
    </div>
  );
}

function Navigation({ current }: { current: string }): ReactNode {
  const { query } = useRoute();
  const needed = useDesk()?.attention;
  return (
    <nav className="nav" aria-label="Pages">
      <span className="brand">Pawl</span>
      <button type="button" className="file" aria-label="File incident" onClick={() => drawer.set('filing')}>
        <Plus />
        <span>
          File<span className="wide-only"> incident</span>
        </span>
      </button>
      {pages.map(
        ({ id, nav }) =>
          nav && (
            <a
              key={id}
              className={nav.wideOnly && 'wide-only'}
              href={pageLink(id, query)}
              aria-current={id === current ? 'page' : undefined}
            >
              <nav.Icon />
              <span>{nav.label}</span>
              {id === '' && Boolean(needed) && (
                <span className="tally" title="Items that need you">
                  {needed}
                </span>
              )}
            </a>
          ),
      )}
      <button type="button" className="settings" onClick={() => drawer.set('settings')}>
        <Cog />
        <span>Settings</span>
      </button>
    </nav>
  );
}

function Lost({ lastGood }: { lastGood: number | null }): ReactNode {
  return (
    <div className="lost">
      <Notice tone="bad">
        <span>
          <strong>Connection lost.</strong>{' '}
          {lastGood && (
            <>
              Last good data: <Moment at={lastGood} />.
            </>
          )}{' '}
          Reconnecting…
        </span>
      </Notice>
    </div>
  );
}

function SignedOut(): ReactNode {
  return (
    <main className="signed-out">
      <span className="brand">Pawl</span>
      <h1>Sign in from your terminal</h1>
      <p className="muted">This opens the board with a link that works once, for a short time.</p>
      <pre>pawl open</pre>
    </main>
  );
}
