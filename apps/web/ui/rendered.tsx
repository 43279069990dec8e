// Markdown from agents and monitors. HTML in it shows as text, only web and mail links are live, and nothing is fetched.
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import gfm from 'remark-gfm';

const outsideOnly = (url: string): string | null => (/^(?:https?|mailto):/i.test(url) ? url : null);

function Link({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

/** Its headings stay out of the page's own outline. */
const Heading = ({ children }: { children?: ReactNode }): ReactNode => <p className="lead-in">{children}</p>;

const components: Components = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
  a: Link,
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

export default function Rendered({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[gfm]} components={components} urlTransform={outsideOnly}>
      {text}
    </ReactMarkdown>
  );
}
