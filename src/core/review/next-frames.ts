import { mean } from '../numbers.ts';
import { covarianceOf, type Likeness, type Spread } from '../sdm/likeness.ts';
import { span } from '../shapes/scheme.ts';
import type { Glimpse } from './glimpse.ts';

/** What to expect of errors that no label has shown yet. */
const EXPECTED: Spread = { ties: [0.3, 0.8, 0.8, 0.3], noise: 0.15 };

/** One more frame to correct. */
export interface Choice {
  index: number;
  /** The variance that its label takes from the open frames, each weighed by its expected error. */
  gain: number;
  /** For each choice up to this one: the open frames more like it than like any other, or any known frame. */
  followers: number[];
}

/**
 * Personalising takes one subject's errors for a Gaussian process over their faces. Each choice is the open frame
 * whose label leaves the least variance in all the open ones, given the known frames and the choices before it.
 */
export function chooseFrames(
  likeness: Likeness,
  open: readonly Glimpse[],
  known: readonly Glimpse[],
  count: number,
): Choice[] {
  if (open.length === 0) return [];
  const faces = [...open, ...known];
  likeness.know(faces);
  const alike = faces.map((face) => {
    const regions = likeness.to(face);
    return faces.map((_, other) => mean(regions.map((ties) => covarianceOf(ties, other, EXPECTED))));
  });
  const covariance = alike.map((row) => Float64Array.from(row));
  const labelled: number[] = [];
  const learn = (index: number): void => {
    const shared = covariance[index]!.slice();
    covariance.forEach((row, i) => {
      const share = shared[i]! / (shared[index]! + EXPECTED.noise);
      for (let j = 0; j < row.length; j++) row[j]! -= share * shared[j]!;
    });
    labelled.push(index);
  };
  const gainOf = (index: number): number => {
    const shared = covariance[index]!;
    const explained = open.reduce((sum, { error }, j) => sum + error * shared[j]! ** 2, 0);
    return explained / (shared[index]! + EXPECTED.noise);
  };

  known.forEach((_, i) => learn(open.length + i));
  return span(1, Math.min(count, open.length)).map(() => {
    const best = span(0, open.length - 1)
      .filter((index) => !labelled.includes(index))
      .map((index) => ({ index, gain: gainOf(index) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a));
    learn(best.index);
    const followers = labelled.map(() => 0);
    for (const row of alike.slice(0, open.length)) {
      const values = labelled.map((index) => row[index]!);
      followers[values.indexOf(Math.max(...values))]!++;
    }
    return { ...best, followers: followers.slice(known.length) };
  });
}

/**
 * Shares `count` corrections between subjects, given the gains of each one's choices in order.
 * The result names a subject for each correction, the most useful first.
 */
export function shareOut(gains: readonly (readonly number[])[], count: number): number[] {
  // A choice counts on those before it, so it cannot rank above them.
  const choices = gains.flatMap((own, subject) =>
    own.map((_, place) => ({ subject, gain: Math.min(...own.slice(0, place + 1)) })),
  );
  return choices
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count)
    .map(({ subject }) => subject);
}
