import { HeadExaminer } from '../../src/core/detection/head-examiner.ts';
import { HeadScanner } from '../../src/core/detection/head-scanner.ts';
import type { NetworkData } from '../../src/core/detection/network.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import type { Random } from '../../src/core/random.ts';
import { scaleOf, similarity, type Affine } from '../../src/core/shapes/affine.ts';
import { distance } from '../../src/core/shapes/shape.ts';
import type { Scene } from './material.ts';

/** Windows taken from a scene before the next is loaded. */
const RUN = 4;
const RANDOM_EACH = 40;

/** Windows of one scene that hold no face. */
export interface Decoys {
  scene: Scene;
  frames: Affine[];
}

/** Windows nearly on the face are neither faces nor decoys. */
function decoysAmong(scene: Scene, frames: Affine[]): Decoys {
  const { face, crowded } = scene;
  const isDecoy = (frame: Affine): boolean => {
    if (!face) return true;
    const [apart, ratio] = [distance(face, frame) / scaleOf(face), scaleOf(frame) / scaleOf(face)];
    if (crowded && apart > 0.8) return false;
    return apart > 0.5 * Math.max(1, ratio) || ratio < 0.5 || ratio > 2.2;
  };
  return { scene, frames: frames.filter(isDecoy) };
}

/** Finds the windows that each network must learn to refuse. */
export class DecoyMine {
  private readonly kernels: Kernels;
  private readonly random: Random;
  private readonly pyramid: Pyramid;

  constructor(kernels: Kernels, random: Random) {
    this.kernels = kernels;
    this.random = random;
    this.pyramid = new Pyramid(kernels);
  }

  anywhere(scenes: Scene[]): Decoys[] {
    const { random } = this;
    return scenes.map((scene) => {
      const { width, height } = scene.image;
      const frames = Array.from({ length: RANDOM_EACH }, () => {
        const size = Math.min(width, height) / 16 ** random.unit();
        return similarity(size, 0, { x: random.below(width), y: random.below(height) });
      });
      return decoysAmong(scene, frames);
    });
  }

  proposals(data: NetworkData, scenes: Scene[]): Decoys[] {
    const scanner = new HeadScanner(this.kernels, data);
    const range = { largest: Infinity, smallest: 0 };
    return scenes.map((scene) =>
      decoysAmong(scene, [...scanner.propose(this.pyramid.load(scene.image), range)]),
    );
  }

  /** The windows, along the examiner's own moves, that it half believes in. */
  lures(data: NetworkData, proposals: Decoys[]): Decoys[] {
    const examiner = new HeadExaminer(this.kernels, data);
    return proposals.map(({ scene, frames }) => {
      const visited: Affine[] = [];
      this.pyramid.load(scene.image);
      for (const start of frames) examiner.settle(this.pyramid, start, (frame) => visited.push(frame));
      return decoysAmong(scene, visited);
    });
  }

  /** Each kind has an equal share. */
  *stream(kinds: Decoys[][]): Generator<{ scene: Scene; frame: Affine }, never> {
    const { random } = this;
    const urns = kinds.map((kind) => kind.flatMap((decoys) => decoys.frames.map(() => decoys)));
    for (;;) {
      const { scene, frames } = pick(pick(urns, random), random);
      for (let count = Math.min(RUN, frames.length); count > 0; count--)
        yield { scene, frame: pick(frames, random) };
    }
  }
}

export function pick<T>(items: readonly T[], random: Random): T {
  return items[random.below(items.length)]!;
}
