/**
 * A seeded generator (splitmix32). Training draws a new one for each sample in each pass, so that threads
 * may take samples in any order; that needs seeding to cost nothing, and a sequence that never changes.
 */
export class Random {
  private state = 0;

  constructor(...seeds: number[]) {
    for (const seed of seeds) this.state = this.nextBits() ^ seed;
  }

  /** A uniform number in [0, 1). */
  unit(): number {
    return this.nextBits() / 2 ** 32;
  }

  /** A uniform number in [-limit, limit). */
  within(limit: number): number {
    return (2 * this.unit() - 1) * limit;
  }

  /** An integer in [0, count). */
  below(count: number): number {
    return Math.floor(this.unit() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.unit())) * Math.cos(2 * Math.PI * this.unit());
  }

  shuffled<T>(items: readonly T[]): T[] {
    const shuffled = [...items];
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [shuffled[last], shuffled[other]] = [shuffled[other]!, shuffled[last]!];
    }
    return shuffled;
  }

  private nextBits(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  }
}
