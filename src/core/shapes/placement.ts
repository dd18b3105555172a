import { median } from '../linalg/median.ts';
import { compose, scaleOf, similarity, type Affine } from './affine.ts';
import { boxCentre, boxSize, type Box } from './shape.ts';

/** Where the mean shape sits in one detector's boxes: from the centre, in box sizes. */
export interface Placement {
  x: number;
  y: number;
  scale: number;
}

/** The frame, from face units to the image, that a box turned by `angle` suggests. */
export function frameInBox(
  { x, y, scale }: Placement,
  box: Box<'image'>,
  angle = 0,
): Affine<'canonical', 'image'> {
  return compose(similarity(boxSize(box), angle, boxCentre(box)), similarity(scale, 0, { x, y }));
}

/** From faces whose true frames and boxes are both known. */
export function learnPlacement(
  examples: readonly { frame: Affine<'canonical', 'image'>; box: Box<'image'> }[],
): Placement {
  const typical = (measure: (frame: Affine, box: Box) => number): number =>
    median(examples.map(({ frame, box }) => measure(frame, box) / boxSize(box)));
  return {
    x: typical((frame, box) => frame.x - boxCentre(box).x),
    y: typical((frame, box) => frame.y - boxCentre(box).y),
    scale: typical(scaleOf),
  };
}
