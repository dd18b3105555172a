import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { Affine } from '../../shapes/affine.ts';
import type { Shape } from '../../shapes/shape.ts';
import { LevelSearch, type Match } from './level-search.ts';
import type { AamSettings, Level, Mesh } from './model.ts';

/** Runs one view's levels, coarse to fine. */
export class AamViewFitter {
  private readonly searches: LevelSearch[];

  constructor(kernels: Kernels, model: Mesh & { levels: Level[] }, settings: AamSettings) {
    this.searches = model.levels.map((level) => new LevelSearch(kernels, model, level, settings));
  }

  /** Gives the match after each level. */
  fromPose(image: WarpedImage, pose: Affine<'canonical', 'image'>): Match[] {
    const first = this.searches[0]!.fromPose(image, pose);
    return [first, ...this.fromShape(image, first.shape, 1)];
  }

  fromShape(image: WarpedImage, start: Shape<'image'>, firstLevel = 0): Match[] {
    let shape = start;
    return this.searches.slice(firstLevel).map((search) => {
      const match = search.fromShape(image, shape);
      shape = match.shape;
      return match;
    });
  }
}
