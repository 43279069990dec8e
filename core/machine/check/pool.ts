// What makes the search fast: values are numbered once, so a state of the world is a short row of integers.

/** Gives equal JSON values one number. */
export class Pool<T> {
  readonly #numbers = new Map<string | undefined, number>();
  readonly #values: T[] = [];

  add(value: T): number {
    const text = JSON.stringify(value);
    const known = this.#numbers.get(text);
    if (known !== undefined) return known;
    this.#numbers.set(text, this.#values.length);
    return this.#values.push(value) - 1;
  }

  get(number: number): T {
    return this.#values[number]!;
  }
}

/** Remembers a function of two such numbers. Let the first be the one with fewer values. */
export function memo<T>(compute: (first: number, second: number) => T): (first: number, second: number) => T {
  const known: Map<number, T>[] = [];
  return (first, second) => {
    const results = (known[first] ??= new Map<number, T>());
    let result = results.get(second);
    if (result === undefined) results.set(second, (result = compute(first, second)));
    return result;
  };
}

/** Numbers rows of one width, in the order first seen. Rows are compared whole, so no collision can hide a state. */
export class Rows {
  size = 0;
  readonly #width: number;
  readonly #cells: number[] = [];
  /** Open addressing: a row's number plus one, or 0 where the slot is free. */
  #slots = new Int32Array(256);

  constructor(width: number) {
    this.#width = width;
  }

  add(row: readonly number[]): number {
    const slot = this.#slotOf(row);
    if (this.#slots[slot] !== 0) return this.#slots[slot]! - 1;
    for (const cell of row) this.#cells.push(cell);
    this.#slots[slot] = ++this.size;
    if (this.size * 2 > this.#slots.length) this.#grow();
    return this.size - 1;
  }

  get(number: number): number[] {
    return this.#cells.slice(number * this.#width, (number + 1) * this.#width);
  }

  #slotOf(row: readonly number[]): number {
    let hash = 0;
    for (const cell of row) hash = Math.imul(hash ^ (hash >>> 15) ^ cell, 0x9e3779b1);
    const mask = this.#slots.length - 1;
    let slot = (hash ^ (hash >>> 16)) & mask;
    while (this.#slots[slot] !== 0 && !this.#holds(this.#slots[slot]! - 1, row)) slot = (slot + 1) & mask;
    return slot;
  }

  #holds(number: number, row: readonly number[]): boolean {
    const start = number * this.#width;
    for (let index = 0; index < row.length; index++) if (this.#cells[start + index] !== row[index]) return false;
    return true;
  }

  #grow(): void {
    this.#slots = new Int32Array(this.#slots.length * 4);
    for (let number = 0; number < this.size; number++) this.#slots[this.#slotOf(this.get(number))] = number + 1;
  }
}
