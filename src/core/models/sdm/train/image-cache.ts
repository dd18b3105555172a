import { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { FaceLoader } from '../../interface/training.ts';

/** Consecutive samples share an image, so each thread keeps its last one, both plain and degraded. */
export class ImageCache {
  private readonly load: FaceLoader;
  private readonly original: Pyramid;
  private readonly copy: Pyramid;
  private face = -1;
  private version: string | undefined;

  constructor(kernels: Kernels, load: FaceLoader) {
    this.load = load;
    this.original = new Pyramid(kernels);
    this.copy = new Pyramid(kernels);
  }

  plain(face: number): Pyramid {
    if (face !== this.face) {
      this.load(face, this.original);
      this.face = face;
      this.version = undefined;
    }
    return this.original;
  }

  /** `version` identifies what `degrade` does. */
  degraded(face: number, version: string, degrade: (image: Pyramid) => void): Pyramid {
    const original = this.plain(face);
    if (version !== this.version) degrade(this.copy.load(original));
    this.version = version;
    return this.copy;
  }
}
