export { median } from '../src/core/linalg/median.ts';
export { mean } from '../src/core/numbers.ts';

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

/** With no target, the figure is only reported. */
export function atLeast(name: string, value: number, unit: string, target: number | undefined): BenchRow {
  return target === undefined ? { name, value, unit } : { name, value, unit, target, met: value >= target };
}
