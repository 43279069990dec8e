import type { ReactNode } from 'react';
import { ABSENT } from '../format.ts';

export const Facts = ({ children }: { children: ReactNode }): ReactNode => <dl className="facts">{children}</dl>;

/** A fact that is absent shows as a dash. */
export function Fact({ name, children }: { name: string; children?: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children || ABSENT}</dd>
    </div>
  );
}

export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="section">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export const Hash = ({ commit }: { commit: string }): ReactNode => <code title={commit}>{commit.slice(0, 10)}</code>;

export const Empty = ({ children }: { children: ReactNode }): ReactNode => <p className="empty">{children}</p>;
