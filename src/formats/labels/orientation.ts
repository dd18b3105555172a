import type { Face } from '../../core/records/frame.ts';
import type { Box, Point } from '../../core/shapes/shape.ts';
import type { Grid } from './label-format.ts';

/** An image's upright size, and its EXIF orientation from 1 to 8. */
export interface Orientation {
  width: number;
  height: number;
  orientation: number;
}

/** Lists the steps from the stored image to the upright one: swap the axes, then reverse either. */
function steps(orientation: number): { swap: boolean; flipX: boolean; flipY: boolean } {
  return {
    swap: orientation >= 5,
    flipX: [2, 3, 6, 7].includes(orientation),
    flipY: [3, 4, 7, 8].includes(orientation),
  };
}

/** Converts a face from the other grid to the grid `to`. */
export function turnFace(face: Face, to: Grid, { width, height, orientation }: Orientation): Face {
  const { swap, flipX, flipY } = steps(orientation);
  const swapped = (point: Point): Point => (swap ? { x: point.y, y: point.x } : point);
  // A box covers the pixels from x to x + width - 1; a point is a box of one pixel.
  const flipped = ({ x, y }: Point, size: Point): Point => ({
    x: flipX ? width - size.x - x : x,
    y: flipY ? height - size.y - y : y,
  });
  const corner = (point: Point, size: Point): Point =>
    to === 'upright' ? flipped(swapped(point), swapped(size)) : swapped(flipped(point, size));
  const turnBox = (box: Box): Box => {
    const size = { x: box.width, y: box.height };
    return { ...corner(box, size), width: swapped(size).x, height: swapped(size).y };
  };

  const turned = { ...face };
  if (face.box) turned.box = turnBox(face.box);
  if (face.landmarks) {
    const points = face.landmarks.points.slice();
    for (let i = 0; i < points.length; i += 2) {
      const { x, y } = corner({ x: points[i]!, y: points[i + 1]! }, { x: 1, y: 1 });
      points.set([x, y], i);
    }
    turned.landmarks = { ...face.landmarks, points };
  }
  return turned;
}
