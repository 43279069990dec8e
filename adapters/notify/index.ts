// Posts one notification to a webhook. A title or an explanation may be an agent's words, so each stays plain text.
import { basicLogin } from '../../core/login.ts';
import { oneLine } from '../../core/untrusted.ts';

export interface Notification {
  readonly id: string;
  readonly kind: string;
  readonly title: string;
  readonly priority: string | null;
  readonly revision: number;
  readonly label: string;
  readonly explanation: string;
  readonly link: string;
}

export interface Webhook {
  readonly url: string;
  readonly format: 'json' | 'slack' | 'ntfy';
}

const cut = (text: string, most: number): string => {
  const characters = Array.from(oneLine(text));
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : characters.join('');
};

/** Slack reads these three as the start of a mention or a link. */
const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function postOf(url: URL, format: Webhook['format'], notification: Notification): { url: URL; body: object } {
  const { label, link } = notification;
  // Within what ntfy takes as a message (4,096 bytes), and Slack as a block (3,000 characters).
  const title = cut(`${label}: ${notification.title}`, 150);
  const message = cut(notification.explanation, 500);
  if (format === 'json') return { url, body: { event: 'needs-person', ...notification } };
  if (format === 'ntfy') {
    // A topic is named in the body, which goes to the address above it.
    const topic = url.pathname.split('/').findLast(Boolean);
    const root = new URL(url);
    root.pathname = url.pathname.replace(/[^/]+\/?$/, '');
    return { url: root, body: { topic, title, message, click: link } };
  }
  const blocks = [
    {
      type: 'section',
      text: { type: 'plain_text', text: escape(`${title}\n${message}`).slice(0, 3_000), emoji: false },
    },
    { type: 'section', text: { type: 'mrkdwn', text: `<${escape(link)}|Open in Pawl>` } },
  ];
  return { url, body: { text: escape(title), mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks } };
}

/** The address is a secret, so no error names it. */
export function addressOf({ url }: Webhook): URL {
  if (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url)) return new URL(url);
  throw new Error('The address of the webhook must be one http or https URL, and nothing else.');
}

/** Rejects unless the webhook accepts it. A repeat has the same `key`, by which the receiver can drop it. */
export async function notify(
  webhook: Webhook,
  notification: Notification,
  { key, signal }: { key: string; signal: AbortSignal },
): Promise<void> {
  const { url, body } = postOf(addressOf(webhook), webhook.format, notification);
  const { request } = await import('undici');
  const headers = {
    'content-type': 'application/json',
    'idempotency-key': encodeURIComponent(key),
    ...basicLogin(url),
  };
  const answer = await request(url, { method: 'POST', headers, body: JSON.stringify(body), signal, reset: true });
  await answer.body.dump();
  if (answer.statusCode >= 300) throw new Error(`The webhook answered ${answer.statusCode}.`);
}
