import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { dot } from './dot.ts';

/** Principal components. The modes are orthogonal, strongest first, and one standard deviation long. */
export interface PcaModel {
  mean: Float32Array;
  modes: Float32Array[];
}

/** Below this share of the first mode's variance, a mode is rounding error. */
const NEGLIGIBLE = 1e-9;

function addWeighted(
  sum: Float32Array,
  vectors: readonly Float32Array[],
  weights: readonly number[],
): Float32Array {
  weights.forEach((weight, k) => {
    const vector = vectors[k]!;
    for (let i = 0; i < sum.length; i++) sum[i]! += weight * vector[i]!;
  });
  return sum;
}

export function meanOf(samples: readonly Float32Array[]): Float32Array {
  const weights = samples.map(() => 1 / samples.length);
  return addWeighted(new Float32Array(samples[0]!.length), samples, weights);
}

/** The eigenvectors of the vectors' Gram matrix, strongest first. */
function gramEigenvectors(vectors: readonly Float32Array[]): { value: number; vector: number[] }[] {
  const gram = new Matrix(vectors.length, vectors.length);
  for (let i = 0; i < vectors.length; i++) {
    for (let j = 0; j <= i; j++) gram.set(i, j, dot(vectors[i]!, vectors[j]!)).set(j, i, gram.get(i, j));
  }
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });
  const floor = NEGLIGIBLE * Math.max(...realEigenvalues);
  return realEigenvalues
    .map((value, column) => ({ value, vector: eigenvectorMatrix.getColumn(column) }))
    .filter(({ value }) => value > floor)
    .sort((a, b) => b.value - a.value);
}

/** Solves the smaller of two problems: over the samples, or over their coordinates. */
export function fitPca(samples: readonly Float32Array[], maxModes: number): PcaModel {
  const count = samples.length;
  const mean = meanOf(samples);
  const centred = samples.map((sample) => sample.map((value, i) => value - mean[i]!));
  const overSamples = count <= mean.length;
  const vectors = overSamples
    ? centred
    : Array.from(mean, (_, i) => Float32Array.from(centred, (sample) => sample[i]!));
  const modes = gramEigenvectors(vectors)
    .slice(0, Math.min(maxModes, count - 1))
    .map(({ value, vector }) => {
      if (!overSamples) return Float32Array.from(vector, (entry) => entry * Math.sqrt(value / count));
      const weights = vector.map((weight) => weight / Math.sqrt(count));
      return addWeighted(new Float32Array(mean.length), centred, weights);
    });
  return { mean, modes };
}

/** `coefficients` are in standard deviations; modes beyond them stay at zero. */
export function instanceOf({ mean, modes }: PcaModel, coefficients: readonly number[]): Float32Array {
  return addWeighted(mean.slice(), modes, coefficients);
}

/** Projects a sample onto the modes. The coefficients are in standard deviations. */
export function coefficientsOf({ mean, modes }: PcaModel, sample: Float32Array): number[] {
  const centred = sample.map((value, i) => value - mean[i]!);
  return modes.map((mode) => dot(mode, centred) / dot(mode, mode));
}
