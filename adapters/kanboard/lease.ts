// Keeps a second writer out of a project. No clocks are compared: a lease has lapsed once it is seen to stand still.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { StoreError } from '../../core/engine/store.ts';
import type { Api } from './api.ts';
import { keys } from './codec.ts';

export const LAPSE_MS = 8000;

const inUse = (): StoreError =>
  new StoreError('store-in-use', 'Another collector is using this Kanboard project as its store.');

export class Lease {
  readonly project: number;
  readonly #api: Api;
  readonly #lapseMs: number;
  readonly #holder = randomUUID();
  #renewals = 0;
  #renewing: Promise<void> | undefined;
  #looking: Promise<string> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lost = false;

  constructor(api: Api, project: number, lapseMs: number) {
    this.#api = api;
    this.project = project;
    this.#lapseMs = lapseMs;
  }

  /** Waits out the lease of a holder that has died, and refuses as soon as a holder shows life. */
  async take(): Promise<void> {
    let seen = await this.#read();
    const lapse = performance.now() + this.#lapseMs;
    for (let lapsed = false; seen !== '' && !lapsed;) {
      await sleep(this.#lapseMs / 32);
      lapsed = performance.now() > lapse;
      const now = await this.#read();
      if (now !== seen && now !== '') throw inUse();
      seen = now;
    }
    await this.#sign();
    // Kanboard has no compare-and-swap. A rival that also saw it free writes within this pause, and the last one wins.
    await sleep(this.#lapseMs / 32);
    await this.confirm();
    this.#timer = setInterval(() => void (this.#renewing ??= this.#renew()), this.#lapseMs / 4).unref();
  }

  /** Asks Kanboard. Once lost, a lease stays lost, since the other holder may have changed anything. */
  async confirm(): Promise<void> {
    // Saves that go out together share one look.
    this.#looking ??= this.#read().finally(() => (this.#looking = undefined));
    if (!(await this.#looking).startsWith(this.#holder)) this.#lost = true;
    this.assertHeld();
  }

  assertHeld(): void {
    if (this.#lost) throw inUse();
  }

  /** If Kanboard is out of reach, the lease is left to lapse. */
  async release(): Promise<void> {
    clearInterval(this.#timer);
    await this.#renewing;
    await this.confirm()
      .then(() => this.#write(''))
      .catch(() => {});
  }

  /** A failure here is met again by the next commit, which reports it. */
  async #renew(): Promise<void> {
    await this.confirm()
      .then(() => this.#sign())
      .catch(() => {});
    this.#renewing = undefined;
  }

  #read(): Promise<string> {
    return this.#api('getProjectMetadataByName', { project_id: this.project, name: keys.lease });
  }

  #sign(): Promise<void> {
    return this.#write(`${this.#holder} ${++this.#renewals}`);
  }

  async #write(value: string): Promise<void> {
    await this.#api('saveProjectMetadata', { project_id: this.project, values: { [keys.lease]: value } });
  }
}
