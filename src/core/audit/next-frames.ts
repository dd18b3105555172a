import type { FitDescriptor, ViewModel } from '../models/interface/fitter.ts';
import { span } from '../shapes/scheme.ts';

/** The variance of a label's own noise, in the units of `ViewModel.errorCovariance`. */
const LABEL_NOISE = 0.15;

/** A fitted face, as the view that fitted it describes it. */
export interface DescribedFace {
  descriptor: FitDescriptor;
  viewIndex: number;
  /** The expected NME of its fit. */
  error: number;
}

/** A label teaches only the parameters that fit its face, so the errors of different parameter sets are independent. */
function priorCovariance(views: readonly ViewModel[], faces: readonly DescribedFace[]): number[][] {
  const covariance = faces.map(() => faces.map(() => 0));
  const viewOf = (face: number): ViewModel => views[faces[face]!.viewIndex]!;
  for (const group of Map.groupBy(faces.keys(), (face) => viewOf(face).parameterSet).values()) {
    const block = viewOf(group[0]!).errorCovariance(group.map((face) => faces[face]!.descriptor));
    group.forEach((row, i) => group.forEach((column, j) => (covariance[row]![column] = block[i]![j]!)));
  }
  return covariance;
}

/** One more frame to correct. */
export interface Choice {
  index: number;
  /** The variance that its label removes from the unlabelled frames, each weighted by its expected error. */
  gain: number;
  /** For each choice so far, the number of unlabelled frames that are nearer to it than to any other labelled frame. */
  clusterSizes: number[];
}

/**
 * Greedy variance reduction. Personalisation models one subject's fit errors as a Gaussian process, so each choice is
 * the frame whose label most reduces the variance of the unlabelled frames, given all earlier labels and choices.
 */
export function chooseFrames(
  views: readonly ViewModel[],
  unlabelled: readonly DescribedFace[],
  known: readonly DescribedFace[],
  count: number,
): Choice[] {
  if (unlabelled.length === 0) return [];
  const prior = priorCovariance(views, [...unlabelled, ...known]);
  const covariance = prior.map((row) => Float64Array.from(row));
  const labelled: number[] = [];
  const conditionOn = (index: number): void => {
    const shared = covariance[index]!.slice();
    covariance.forEach((row, i) => {
      const share = shared[i]! / (shared[index]! + LABEL_NOISE);
      for (let j = 0; j < row.length; j++) row[j]! -= share * shared[j]!;
    });
    labelled.push(index);
  };
  const gainOf = (index: number): number => {
    const shared = covariance[index]!;
    const explained = unlabelled.reduce((sum, { error }, j) => sum + error * shared[j]! ** 2, 0);
    return explained / (shared[index]! + LABEL_NOISE);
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
      const nearest = Math.max(...values);
      if (nearest > 0) clusterSizes[values.indexOf(nearest)]!++;
    }
    return { ...best, clusterSizes: clusterSizes.slice(known.length) };
  });
}

/**
 * Shares `count` corrections between subjects, given the gains of each one's choices in order.
 * The result names a subject for each correction, the most useful first.
 */
export function allocate(gains: readonly (readonly number[])[], count: number): number[] {
  // A choice's gain assumes those before it, so it cannot rank above them.
  const choices = gains.flatMap((own, subject) =>
    own.map((_, place) => ({ subject, gain: Math.min(...own.slice(0, place + 1)) })),
  );
  return choices
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count)
    .map(({ subject }) => subject);
}
