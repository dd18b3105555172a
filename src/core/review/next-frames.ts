import { span } from '../shapes/scheme.ts';
import { likeness, type Glimpse } from './glimpse.ts';

/** The variance of a face's error that no other face shares, beside a likeness of 1 to itself. */
const OWN_VARIANCE = Number(process.env.OWN ?? 0.7);

export interface Pick {
  index: number;
  /** The squared error that its label is expected to take from the open frames. */
  gain: number;
  /** How many open frames are more like it than like any other pick or known frame. */
  standsFor: number;
}

/**
 * Takes one subject's errors for a Gaussian process over their faces. Each pick is the open frame whose label
 * leaves the least variance in all the open ones, given the known frames and the picks before it.
 */
export function pickFrames(open: readonly Glimpse[], known: readonly Glimpse[], count: number): Pick[] {
  const faces = [...open, ...known];
  const alike = faces.map(() => new Float64Array(faces.length));
  faces.forEach((a, i) => {
    for (let j = 0; j <= i; j++) alike[i]![j] = alike[j]![i] = likeness(a, faces[j]!);
  });
  const covariance = alike.map((row, i) => row.with(i, row[i]! + OWN_VARIANCE));
  const learn = (index: number): void => {
    const shared = covariance[index]!.slice();
    covariance.forEach((row, i) => {
      for (let j = 0; j < row.length; j++) row[j]! -= (shared[i]! * shared[j]!) / shared[index]!;
    });
  };
  const gainOf = (index: number): number =>
    open.reduce(
      (sum, { error }, j) => sum + error ** Number(process.env.EP ?? 2) * covariance[index]![j]! ** 2,
      0,
    ) / covariance[index]![index]!;

  const labelled = known.map((_, i) => open.length + i);
  labelled.forEach(learn);
  const picks: Omit<Pick, 'standsFor'>[] = [];
  while (picks.length < Math.min(count, open.length)) {
    const pick = span(0, open.length - 1)
      .filter((index) => !labelled.includes(index))
      .map((index) => ({ index, gain: gainOf(index) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a));
    learn(pick.index);
    labelled.push(pick.index);
    picks.push(pick);
  }
  const nearest = open.map((_, i) =>
    labelled.includes(i) ? i : labelled.reduce((a, b) => (alike[i]![b]! > alike[i]![a]! ? b : a)),
  );
  return picks.map((pick) => ({
    ...pick,
    standsFor: nearest.filter((index) => index === pick.index).length,
  }));
}
