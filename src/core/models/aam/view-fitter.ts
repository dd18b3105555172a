import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { compose, MIRROR, type Affine } from '../../shapes/affine.ts';
import type { Box, Shape } from '../../shapes/shape.ts';
import type { Level, Mesh } from './model.ts';
import { LevelSearch, type Match } from './level-search.ts';

/** The view in which a shape's mirror image, `mirrored(shape)`, lies on the face. */
export function mirroredImage(image: WarpedImage): WarpedImage {
  return { ...image, toImage: compose(image.toImage, MIRROR) };
}

export function mirroredBox(box: Box): Box {
  return { ...box, x: -box.x - box.width };
}

/** Runs one view's levels, coarse to fine. */
export class AamViewFitter {
  private readonly searches: LevelSearch[];

  constructor(kernels: Kernels, model: Mesh & { levels: Level[] }) {
    this.searches = model.levels.map((level) => new LevelSearch(kernels, model, level));
  }

  /** Gives the match after each level. */
  fromPose(image: WarpedImage, pose: Affine): Match[] {
    const first = this.searches[0]!.fromPose(image, pose);
    return [first, ...this.fromShape(image, first.shape, 1)];
  }

  fromShape(image: WarpedImage, start: Shape, firstLevel = 0): Match[] {
    let shape = start;
    return this.searches.slice(firstLevel).map((search) => {
      const match = search.fromShape(image, shape);
      shape = match.shape;
      return match;
    });
  }
}
