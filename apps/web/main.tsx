import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { followChanges } from './api/live.ts';
import { cache } from './api/queries.ts';
import { signInFromLink } from './api/session.ts';
import { App } from './shell/app.tsx';
import { keepFocus } from './shell/focus.ts';
import { applyTheme } from './shell/preferences.ts';

applyTheme();
keepFocus();
await signInFromLink();
void followChanges();

createRoot(document.querySelector('#root')!).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
