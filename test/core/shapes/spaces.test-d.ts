// `npm run typecheck` runs this file's checks: it fails on any marked line that the compiler accepts.
import type { Face, Prediction } from '../../../src/core/records/frame.ts';
import { compose, invert, transformPoint, transformShape } from '../../../src/core/shapes/affine.ts';
import { inDisplayPixels, inStoredPixels, type DisplaySize } from '../../../src/core/shapes/pixel-aspect.ts';
import { fitSimilarity } from '../../../src/core/shapes/procrustes.ts';
import { boundingBox, distance, pointAt, type Point, type Shape } from '../../../src/core/shapes/shape.ts';

declare const mean: Shape<'canonical'>;
declare const fit: Prediction<'image'>;
declare const label: Face<'stored'>;
declare const pointer: Point<'screen'>;
declare const size: DisplaySize;

const { points } = fit.landmarks;
const toImage = fitSimilarity(mean, points);

transformShape(toImage, mean) satisfies Shape<'image'>;
transformShape(invert(toImage), points) satisfies Shape<'canonical'>;
compose(invert(toImage), toImage);
inStoredPixels(size, fit) satisfies Prediction<'stored'>;
inDisplayPixels(size, label) satisfies Face<'image'>;

// @ts-expect-error: The transform takes canonical points.
transformShape(toImage, points);
// @ts-expect-error: The transform gives image points.
transformShape(toImage, mean) satisfies Shape<'canonical'>;
// @ts-expect-error: The inner transform does not end where the outer one starts.
compose(toImage, toImage);
// @ts-expect-error: A point on the screen is not in the image.
transformPoint(invert(toImage), pointer);
// @ts-expect-error: There is no distance between two spaces.
distance(pointAt(mean, 0), boundingBox(points));
// @ts-expect-error: A fit must be converted before it is stored.
fit satisfies Prediction<'stored'>;
// @ts-expect-error: A fit must not be converted twice.
inStoredPixels(size, inStoredPixels(size, fit));
// @ts-expect-error: A label must not be converted twice.
inDisplayPixels(size, inDisplayPixels(size, label));
