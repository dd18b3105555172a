import { plainView, type View } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Random } from '../random.ts';
import { compose, similarity } from '../shapes/affine.ts';

const NOISE_SIDE = 512;
const NOISE_SHARE = 0.3;

/** Views with no upright face in them, so that the judge learns what a false detection looks like. */
export class Decoys {
  private readonly noise: Pyramid;

  constructor(kernels: Kernels) {
    const random = new Random(NOISE_SIDE);
    this.noise = new Pyramid(kernels);
    this.noise.blank(NOISE_SIDE, NOISE_SIDE).forEach((_, i, pixels) => (pixels[i] = random.below(256)));
  }

  /** Noise from blobs to grain, or a close look at some part of the face's picture, at any angle. */
  draw(face: View, random: Random): View {
    const angle = random.within(Math.PI);
    if (random.unit() < NOISE_SHARE) {
      const centre = {
        x: NOISE_SIDE * (0.5 + random.within(0.3)),
        y: NOISE_SIDE * (0.5 + random.within(0.3)),
      };
      return { ...plainView(this.noise), toImage: similarity(2 ** (1 + 5 * random.unit()), angle, centre) };
    }
    const part = similarity(0.15 + 0.3 * random.unit(), angle, {
      x: random.within(1.1),
      y: random.within(1.1),
    });
    return { ...face, toImage: compose(face.toImage, part) };
  }
}
