import { lazy, Suspense, type ReactNode } from 'react';
import { stripControls } from '../../../core/untrusted.ts';

const Rendered = lazy(() => import('./rendered.tsx'));

/** Past this, text is shown as it is: some Markdown takes time that grows with the square of its length. */
const MOST_CHARACTERS = 20_000;
const DEEPLY_NESTED = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){20}/m;

export function Markdown({ text }: { text: string }): ReactNode {
  const clean = stripControls(text);
  const plain = <p className="verbatim">{clean}</p>;
  const tame = clean.length <= MOST_CHARACTERS && !DEEPLY_NESTED.test(clean);
  return (
    <div className="prose">{tame ? <Suspense fallback={plain}>{<Rendered text={clean} />}</Suspense> : plain}</div>
  );
}
