// A delivery to `/hooks/:monitor`: who sent it, and what it says.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { readAlerts } from './alerts.ts';
import { readJournal, type Priority } from './journal.ts';
import { IntakeError, type Reading } from './report.ts';
import { readSentry } from './sentry.ts';

export interface GrafanaSigning {
  /** A key for the signature alone. With one, a delivery needs both the bearer secret and the signature. */
  readonly signingKey: string | null;
  readonly signatureHeader: string;
  readonly timestampHeader: string;
}

export type Hook = { readonly secret: string } & (
  | { readonly kind: 'alertmanager' | 'sentry' }
  | ({ readonly kind: 'grafana' } & GrafanaSigning)
  | { readonly kind: 'journal'; readonly priority: Priority }
);

export interface Delivery {
  readonly header: (name: string) => string | undefined;
  /** Exactly as sent: a signature covers the bytes, not their meaning. */
  readonly body: Uint8Array;
  readonly now: number;
}

const MAX_SKEW_MS = 5 * 60_000;

const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();
const same = (a: string, b: string): boolean => timingSafeEqual(sha256(a), sha256(b));

function insist(holds: boolean, otherwise: string): void {
  if (!holds) throw new IntakeError('unauthorized', otherwise);
}

function checkBearer(secret: string, { header }: Delivery): void {
  const offered = /^Bearer +(.+)$/i.exec(header('authorization') ?? '')?.[1] ?? '';
  insist(same(offered, secret), "Send this monitor's own secret as a bearer token.");
}

function checkSignature(name: string, key: string, { header, body }: Delivery, prefix = ''): void {
  const expected = createHmac('sha256', key).update(prefix).update(body).digest('hex');
  insist(same(header(name)?.toLowerCase() ?? '', expected), `${name} is missing, or is not the body's HMAC-SHA256.`);
}

/** Either proof will do unless the owner set a signing key, and one that is offered must be right. */
function checkGrafana(hook: Hook & GrafanaSigning, delivery: Delivery): void {
  const { header, now } = delivery;
  const signed = hook.signingKey !== null || header(hook.signatureHeader) !== undefined;
  if (!signed || hook.signingKey !== null || header('authorization')) checkBearer(hook.secret, delivery);
  if (!signed) return;
  const seconds = header(hook.timestampHeader);
  checkSignature(hook.signatureHeader, hook.signingKey ?? hook.secret, delivery, seconds ? `${seconds}:` : '');
  const fresh = !seconds || Math.abs(now - Number(seconds) * 1000) <= MAX_SKEW_MS;
  insist(fresh, `${hook.timestampHeader} is over five minutes from this machine's clock.`);
}

function checkSentry(secret: string, delivery: Delivery): void {
  const older = !delivery.header('Sentry-Hook-Signature') && delivery.header('Sentry-App-Signature');
  checkSignature(older ? 'Sentry-App-Signature' : 'Sentry-Hook-Signature', secret, delivery);
}

/** Nothing is parsed until the sender is known. Throws an `IntakeError`. */
export function receive(hook: Hook, delivery: Delivery): Reading {
  const text = (): string => new TextDecoder().decode(delivery.body);
  switch (hook.kind) {
    case 'alertmanager':
      checkBearer(hook.secret, delivery);
      return readAlerts(text());
    case 'grafana':
      checkGrafana(hook, delivery);
      return readAlerts(text());
    case 'sentry':
      checkSentry(hook.secret, delivery);
      return readSentry(text());
    case 'journal':
      checkBearer(hook.secret, delivery);
      return readJournal(text(), hook.priority);
  }
}
