import { HeadProposer, MIN_FACE_SIZE, SIZE_STEP } from '../../src/core/detection/head-proposer.ts';
import { HeadRefiner } from '../../src/core/detection/head-refiner.ts';
import { scanSizes } from '../../src/core/detection/scan-sizes.ts';
import type { WindowNetworkData } from '../../src/core/detection/window-network.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import type { Random } from '../../src/core/random.ts';
import { scaleOf, similarity, type Affine } from '../../src/core/shapes/affine.ts';
import { distance } from '../../src/core/shapes/shape.ts';
import type { Scene } from './training-data.ts';

/** Windows taken from a scene before the next is loaded. */
const RUN = 4;
const RANDOM_EACH = 40;

/** Windows of one scene that hold no face. */
export interface Negatives {
  scene: Scene;
  frames: Affine[];
}

/** Windows nearly on the face are neither positives nor negatives. */
function negativesAmong(scene: Scene, frames: Affine[]): Negatives {
  const { face, crowded } = scene;
  const isNegative = (frame: Affine): boolean => {
    if (!face) return true;
    const [apart, ratio] = [distance(face, frame) / scaleOf(face), scaleOf(frame) / scaleOf(face)];
    if (crowded && apart > 0.8) return false;
    return apart > 0.5 * Math.max(1, ratio) || ratio < 0.5 || ratio > 2.2;
  };
  return { scene, frames: frames.filter(isNegative) };
}

/** Hard negative mining: finds the windows that each network must learn to reject. */
export class NegativeMiner {
  private readonly kernels: Kernels;
  private readonly random: Random;
  private readonly pyramid: Pyramid;

  constructor(kernels: Kernels, random: Random) {
    this.kernels = kernels;
    this.random = random;
    this.pyramid = new Pyramid(kernels);
  }

  randomWindows(scenes: Scene[]): Negatives[] {
    const { random } = this;
    return scenes.map((scene) => {
      const { width, height } = scene.image;
      const frames = Array.from({ length: RANDOM_EACH }, () => {
        const size = Math.min(width, height) / 16 ** random.unit();
        return similarity(size, 0, { x: random.below(width), y: random.below(height) });
      });
      return negativesAmong(scene, frames);
    });
  }

  proposals(data: WindowNetworkData, scenes: Scene[]): Negatives[] {
    const proposer = new HeadProposer(this.kernels, data);
    const range = { largest: Infinity, smallest: 0 };
    return scenes.map((scene) => {
      const pyramid = this.pyramid.load(scene.image);
      const sizes = [...scanSizes(pyramid, range, MIN_FACE_SIZE, SIZE_STEP)];
      return negativesAmong(
        scene,
        sizes.flatMap((size) => proposer.propose(pyramid, size)),
      );
    });
  }

  /** The faceless windows that the second network passes through as it refines the proposals. */
  hardNegatives(data: WindowNetworkData, proposals: Negatives[]): Negatives[] {
    const refiner = new HeadRefiner(this.kernels, data);
    return proposals.map(({ scene, frames }) => {
      const visited: Affine[] = [];
      this.pyramid.load(scene.image);
      for (const start of frames) refiner.refine(this.pyramid, start, (frame) => visited.push(frame));
      return negativesAmong(scene, visited);
    });
  }

  /** Each kind has an equal share. */
  *stream(kinds: Negatives[][]): Generator<{ scene: Scene; frame: Affine }, never> {
    const { random } = this;
    const pools = kinds.map((kind) => kind.flatMap((negatives) => negatives.frames.map(() => negatives)));
    for (;;) {
      const { scene, frames } = pick(pick(pools, random), random);
      for (let count = Math.min(RUN, frames.length); count > 0; count--)
        yield { scene, frame: pick(frames, random) };
    }
  }
}

export function pick<T>(items: readonly T[], random: Random): T {
  return items[random.below(items.length)]!;
}
