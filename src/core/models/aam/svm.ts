import { clamp } from '../../numbers.ts';
import { Random } from '../../random.ts';

/** One-against-all support vector machines with a Gaussian kernel. They share their support vectors. */
export interface SvmSet {
  gamma: number;
  vectors: Float32Array[];
  machines: { label: number; weights: Float32Array }[];
}

interface SvmSettings {
  /** C, for a class of average size. Smaller classes weigh more, so that each counts the same. */
  cost: number;
  /** γ, times the mean squared distance between two samples. */
  relativeGamma: number;
}

const MAX_PASSES = 200;
const TOLERANCE = 0.01;

function squaredDistance(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i]! - b[i]!) * (a[i]! - b[i]!);
  return sum;
}

/** The added 1 stands for the bias, which spares the dual its equality constraint. */
function kernel(gamma: number, squared: number): number {
  return Math.exp(-gamma * squared) + 1;
}

/** Coordinate descent on the dual, 0 ≤ α ≤ cost. Gives y α. */
function solveDual(
  gram: readonly Float32Array[],
  signs: readonly number[],
  costs: readonly number[],
): Float32Array {
  const weights = new Float32Array(signs.length);
  const margins = new Float64Array(signs.length);
  const random = new Random(signs.length);
  for (let pass = 0, largest = Infinity; pass < MAX_PASSES && largest > TOLERANCE; pass++) {
    largest = 0;
    for (const i of random.shuffled([...signs.keys()])) {
      const [row, sign] = [gram[i]!, signs[i]!];
      const free = sign * weights[i]! + (1 - sign * margins[i]!) / row[i]!;
      const change = sign * clamp(free, 0, costs[i]!) - weights[i]!;
      if (Math.abs(change) < 1e-6) continue;
      largest = Math.max(largest, Math.abs(change));
      weights[i]! += change;
      for (let j = 0; j < row.length; j++) margins[j]! += change * row[j]!;
    }
  }
  return weights;
}

/** Time and memory grow with the square of the samples. */
export function trainSvms(
  samples: readonly Float32Array[],
  labels: readonly number[],
  { cost, relativeGamma }: SvmSettings,
): SvmSet {
  const distances = samples.map((a) => Float32Array.from(samples, (b) => squaredDistance(a, b)));
  const total = distances.reduce((sum, row) => sum + row.reduce((part, value) => part + value), 0);
  const gamma = (relativeGamma * samples.length ** 2) / (total || 1);
  const gram = distances.map((row) => row.map((squared) => kernel(gamma, squared)));
  const classes = Map.groupBy(labels, (label) => label);
  const costs = labels.map((label) => (cost * labels.length) / classes.size / classes.get(label)!.length);
  const machines = [...classes.keys()].map((label) => {
    const signs = labels.map((other) => (other === label ? 1 : -1));
    return { label, weights: solveDual(gram, signs, costs) };
  });
  const supports = (_: unknown, i: number): boolean => machines.some(({ weights }) => weights[i] !== 0);
  return {
    gamma,
    vectors: samples.filter(supports),
    machines: machines.map(({ label, weights }) => ({ label, weights: weights.filter(supports) })),
  };
}

/** The label whose machine gives the largest margin, which also settles tied votes. */
export function classify({ gamma, vectors, machines }: SvmSet, sample: Float32Array): number {
  const kernelValues = vectors.map((vector) => kernel(gamma, squaredDistance(vector, sample)));
  const margins = machines.map(({ weights }) =>
    kernelValues.reduce((sum, value, i) => sum + value * weights[i]!, 0),
  );
  return machines[margins.indexOf(Math.max(...margins))]!.label;
}
