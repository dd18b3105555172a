export interface BenchRow {
  name: string;
  value: number;
  unit: string;
  /** Absent for a figure that is only reported. */
  target?: number;
  met?: boolean;
}

export function atMost(name: string, value: number, unit: string, target: number): BenchRow {
  return { name, value, unit, target, met: value <= target };
}

export function atLeast(name: string, value: number, unit: string, target: number): BenchRow {
  return { name, value, unit, target, met: value >= target };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
