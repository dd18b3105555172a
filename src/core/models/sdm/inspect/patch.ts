import { descriptorReach, type Descriptor } from '../../../features/descriptor.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import { span } from '../../../shapes/scheme.ts';
import type { Point, Shape } from '../../../shapes/shape.ts';
import type { HistogramGrid, Patch } from '../../interface/inspection.ts';
import { FeatureExtractor, type Fit } from '../fit/cascade.ts';
import type { StagePlan } from '../fit/model.ts';
import { greyLevel } from './canonical-image.ts';

/** The thesis's patch, and how its 3 x 3 blocks lie in it. */
const THESIS = { side: 24, cells: 3, pitch: 6, bins: 9 };

interface Captured {
  width: number;
  planes: Record<'pixels' | 'dx' | 'dy', Int16Array>;
  /** The address of the patches' centres on the canvas. */
  centres: number;
}

/** The same kernels, but noting what passes through them, since later ones overwrite the gradients. */
function capturing(kernels: Kernels, captured: Partial<Captured>): Kernels {
  const noting =
    (describe: Kernels['describeGrids']): Kernels['describeGrids'] =>
    (...values) => {
      captured.centres = values[4]!;
      return describe(...values);
    };
  return {
    ...kernels,
    describeGrids: noting(kernels.describeGrids),
    describeMaxBlocks: noting(kernels.describeMaxBlocks),
    gradients(canvas, width, height, dx, dy) {
      const result = kernels.gradients(canvas, width, height, dx, dy);
      const copy = (address: number): Int16Array =>
        kernels.heap.view(Int16Array, address, width * height).slice();
      captured.width = width;
      captured.planes = { pixels: copy(canvas + 2 * width), dx: copy(dx), dy: copy(dy) };
      return result;
    },
  };
}

function layoutOf(descriptor: Descriptor, point: Point): Omit<HistogramGrid, 'values'>[] {
  const around = (bins: number, offset: number): number[] =>
    span(0, bins - 1).map((bin) => (2 * Math.PI * (bin + offset)) / bins);
  if (descriptor.kind === 'max') {
    const { side, cells, pitch, bins } = THESIS;
    return [{ centre: { x: (side - 1) / 2, y: (side - 1) / 2 }, cells, pitch, angles: around(bins, 0.5) }];
  }
  return descriptor.grids.map(({ level, cells, spacing }) => ({
    centre: point,
    cells,
    pitch: spacing * 2 ** level,
    angles: around(descriptor.bins, 0),
  }));
}

/** Has the stage observe `fit`, with a patch added for the point if it gives it none. */
export function extractPatch(
  kernels: Kernels,
  plan: StagePlan,
  mean: Shape,
  picture: WarpedImage,
  fit: Fit,
  point: number,
): Patch {
  using _ = kernels.heap.scope();
  const read = plan.points.includes(point);
  const points = read ? plan.points : [...plan.points, point];
  const place = points.indexOf(point);
  const captured = {} as Captured;
  const features = new FeatureExtractor(capturing(kernels, captured), { ...plan, points }, mean).extract(
    picture,
    { ...fit },
  );

  const [x = 0, y = 0] = kernels.heap.view(Float32Array, captured.centres + 8 * place, 2);
  const side = plan.descriptor.kind === 'max' ? THESIS.side : 2 * descriptorReach(plan.descriptor);
  const [left, top] = [Math.floor(x) + 1 - side / 2, Math.floor(y) + 1 - side / 2];
  const cut = (plane: Int16Array): number[] =>
    span(top, top + side - 1).flatMap((row) =>
      Array.from(plane.subarray(row * captured.width + left, row * captured.width + left + side), greyLevel),
    );
  const centre = { x: x - left, y: y - top };
  let offset = 0;
  const grids = layoutOf(plan.descriptor, centre).map((grid) => {
    // The features hold every point's first grid, then every point's second.
    const length = grid.cells ** 2 * grid.angles.length;
    const own = features.subarray(offset + place * length, offset + (place + 1) * length);
    offset += points.length * length;
    return { ...grid, values: Array.from(own, (value) => value / FEATURE_SCALE) };
  });
  const { pixels, dx, dy } = captured.planes;
  return { read, side, point: centre, pixels: cut(pixels), dx: cut(dx), dy: cut(dy), grids };
}
