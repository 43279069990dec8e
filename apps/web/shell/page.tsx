import type { ReactNode } from 'react';

/** The frame of every page: its name in the tab and in the bar, and any controls beside it. */
export function Page({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <title>{`${title} · Pawl`}</title>
      <header className="bar">
        <h1>{title}</h1>
        {tools}
      </header>
      {children}
    </>
  );
}
