import { descriptorBlocks } from '../../../features/descriptor.ts';
import type { FeaturePlan } from '../../../features/face-features.ts';
import { span } from '../../../shapes/scheme.ts';
import { distance, pointAt, pointCount, selectPoints, type Shape } from '../../../shapes/shape.ts';
import { farthestPoints } from '../../../shapes/farthest-points.ts';

const REGIONS = 12;

/** A part of the face, such as an eye. */
export interface Region {
  /** Its points' places in a shape. */
  coordinates: number[];
  /** Its patches' places in a stage's features. */
  features: number[];
}

/** They follow from the mean shape alone, so any scheme has them. Each holds at least one patch. */
export function regionsOf(mean: Shape, { points, descriptor }: FeaturePlan): Region[] {
  const centres = farthestPoints(selectPoints(mean, points), REGIONS).map((patch) => points[patch]!);
  const regions = centres.map((): Region => ({ coordinates: [], features: [] }));
  const regionOf = (point: number): Region => {
    const gaps = centres.map((centre) => distance(pointAt(mean, point), pointAt(mean, centre)));
    return regions[gaps.indexOf(Math.min(...gaps))]!;
  };
  for (const point of span(0, pointCount(mean) - 1))
    regionOf(point).coordinates.push(2 * point, 2 * point + 1);
  let start = 0;
  for (const length of descriptorBlocks(descriptor))
    for (const point of points) regionOf(point).features.push(...span(start, (start += length) - 1));
  return regions.filter(({ features }) => features.length > 0);
}
