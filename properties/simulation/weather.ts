// What goes wrong in a run, and the record of what happened.
import type { Breach } from '../../core/machine/check/index.ts';
import { Chance } from './chance.ts';
import { Time } from './time.ts';

export class Weather {
  readonly time = new Time();
  readonly chance: Chance;
  /** Faults strike only while this is true. */
  stormy = true;
  readonly trace: string[] = [];
  readonly breaches: Breach[] = [];
  /** How often each fault has struck. */
  readonly faults = new Map<string, number>();
  readonly #strength = new Map<string, number>();

  constructor(seed: number) {
    this.chance = new Chance(seed);
  }

  /**
   * Whether the named fault strikes now. Each run leaves some faults out and makes others common, which reaches
   * corners that an even mixture never would.
   */
  fault(name: string, usualOdds: number): boolean {
    if (!this.stormy) return false;
    const strength = this.#strength.get(name) ?? this.chance.pick([0, 0, 1, 1, 3]);
    this.#strength.set(name, strength);
    if (!this.chance.odds(usualOdds * strength)) return false;
    this.faults.set(name, (this.faults.get(name) ?? 0) + 1);
    this.note(`fault: ${name}`);
    return true;
  }

  note(text: string): void {
    this.trace.push(`${this.time.elapsed} ${text}`);
  }

  /** Ends the run as a failure. */
  breach(rule: string, complaint: string): void {
    this.breaches.push({ rule, complaint });
    this.note(`BROKEN ${rule}: ${complaint}`);
  }
}
