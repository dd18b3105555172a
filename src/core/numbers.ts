/** If the limits cross, `low` wins. */
export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The mean of no values is NaN. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** JSON has no NaN or Infinity. */
export function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Gives at most `maxCount` indexes into `length` items, evenly spaced from the first. */
export function evenlySpacedIndexes(length: number, maxCount: number): number[] {
  const taken = Math.min(maxCount, length);
  return Array.from({ length: taken }, (_, i) => Math.floor((i * length) / taken));
}
