import { mean } from '../numbers.ts';
import {
  covarianceOf,
  type ResidualKernel,
  type ResidualVariances,
} from '../models/sdm/fit/residual-kernel.ts';
import { span } from '../shapes/scheme.ts';
import type { FitDescriptor } from './fit-descriptor.ts';

/** What to expect of errors that no label has shown yet. */
const EXPECTED: ResidualVariances = { ties: [0.3, 0.8, 0.8, 0.3], noise: 0.15 };

/** One more frame to correct. */
export interface Choice {
  index: number;
  /** The variance that its label takes from the open frames, each weighed by its expected error. */
  gain: number;
  /** For each choice up to this one: the open frames more like it than like any other, or any known frame. */
  clusterSizes: number[];
}

/**
 * Personalising takes one subject's errors for a Gaussian process over their faces. Each choice is the open frame
 * whose label leaves the least variance in all the open ones, given the known frames and the choices before it.
 */
export function chooseFrames(
  likeness: ResidualKernel,
  unlabelled: readonly FitDescriptor[],
  known: readonly FitDescriptor[],
  count: number,
): Choice[] {
  if (unlabelled.length === 0) return [];
  const faces = [...unlabelled, ...known];
  likeness.setExemplars(faces);
  const prior = faces.map((face) => {
    const regions = likeness.evaluate(face);
    return faces.map((_, other) => mean(regions.map((ties) => covarianceOf(ties, other, EXPECTED))));
  });
  const covariance = prior.map((row) => Float64Array.from(row));
  const labelled: number[] = [];
  const conditionOn = (index: number): void => {
    const shared = covariance[index]!.slice();
    covariance.forEach((row, i) => {
      const share = shared[i]! / (shared[index]! + EXPECTED.noise);
      for (let j = 0; j < row.length; j++) row[j]! -= share * shared[j]!;
    });
    labelled.push(index);
  };
  const gainOf = (index: number): number => {
    const shared = covariance[index]!;
    const explained = unlabelled.reduce((sum, { error }, j) => sum + error * shared[j]! ** 2, 0);
    return explained / (shared[index]! + EXPECTED.noise);
  };

  known.forEach((_, i) => conditionOn(unlabelled.length + i));
  return span(1, Math.min(count, unlabelled.length)).map(() => {
    const best = span(0, unlabelled.length - 1)
      .filter((index) => !labelled.includes(index))
      .map((index) => ({ index, gain: gainOf(index) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a));
    conditionOn(best.index);
    const clusterSizes = labelled.map(() => 0);
    for (const row of prior.slice(0, unlabelled.length)) {
      const values = labelled.map((index) => row[index]!);
      clusterSizes[values.indexOf(Math.max(...values))]!++;
    }
    return { ...best, clusterSizes: clusterSizes.slice(known.length) };
  });
}

/**
 * Shares `count` corrections between subjects, given the gains of each one's choices in order.
 * The result names a subject for each correction, the most useful first.
 */
export function allocate(gains: readonly (readonly number[])[], count: number): number[] {
  // A choice counts on those before it, so it cannot rank above them.
  const choices = gains.flatMap((own, subject) =>
    own.map((_, place) => ({ subject, gain: Math.min(...own.slice(0, place + 1)) })),
  );
  return choices
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count)
    .map(({ subject }) => subject);
}
