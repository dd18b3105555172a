import type { FrameSource } from '../../contracts/job.ts';
import { InputError } from '../../core/errors.ts';
import { landmarksOf, type Frame, type Skipped } from '../../core/records/frame.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { converterTo } from '../../core/shapes/schemes.ts';
import { boundingBox, presentPoints, type Shape } from '../../core/shapes/shape.ts';
import { mediaName } from '../../formats/media/media-fault.ts';

const FEWEST_POINTS = 3;
/** In pixels. */
const SMALLEST_FACE = 4;
const LARGEST_FACE = 50_000;

/** One line for an input that gave nothing to work on, with the first reason if there is one. */
export function nothingFound(source: FrameSource, what: string, skipped: readonly Skipped[]): InputError {
  const place = source.kind === 'paths' ? source.paths.join(', ') : 'the selection';
  const first = skipped[0]
    ? ` ${skipped.length} skipped, such as ${skipped[0].file}: ${skipped[0].reason}`
    : '';
  return new InputError(`No ${what} in ${place}.${first}`);
}

/** Gives a frame's labels in `scheme`. Those that nothing could be aligned to are added to `skipped`. */
export function labelReader(scheme: Scheme, skipped: Skipped[]): (frame: Frame) => Shape[] {
  const convert = converterTo(scheme);
  return (frame) =>
    landmarksOf(frame).flatMap(({ points, scheme: own }) => {
      const file = mediaName(frame.media);
      const label = convert(points, own);
      if (!label) {
        throw new InputError(
          `${file}: Wrong point count: its label has ${points.length / 2} points (${own}), which do not map to ` +
            `the ${scheme.pointCount} of ${scheme.id}.`,
        );
      }
      const { width, height } = boundingBox(label);
      const size = Math.max(width, height);
      if (presentPoints(label).length >= FEWEST_POINTS && size >= SMALLEST_FACE && size <= LARGEST_FACE)
        return [label];
      skipped.push({ file, reason: `Its label has too few points of ${scheme.id}, or they span no face.` });
      return [];
    });
}
