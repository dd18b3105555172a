import { median } from '../src/core/linalg/median.ts';

export { median };
export { mean } from '../src/core/numbers.ts';

export interface BenchRow {
  name: string;
  value: number;
  unit: string;
  /** Absent for a figure that is only reported. */
  target?: number;
  met?: boolean;
}

export async function cpuMillisecondsOnce(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The median of several rounds, so that compiling is left out. */
export async function cpuMillisecondsOf(round: () => void | Promise<void>): Promise<number> {
  const times: number[] = [];
  while (times.length < 7) times.push(await cpuMillisecondsOnce(round));
  return median(times);
}

export function atMost(name: string, value: number, unit: string, target: number): BenchRow {
  return { name, value, unit, target, met: value <= target };
}

/** With no target, the figure is only reported. */
export function atLeast(name: string, value: number, unit: string, target: number | undefined): BenchRow {
  return target === undefined ? { name, value, unit } : { name, value, unit, target, met: value >= target };
}
