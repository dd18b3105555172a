import { LRUCache } from 'lru-cache';
import type { TaughtFace } from '../../contracts/annotate.ts';
import type { GreyImage, Landmarks } from '../../core/records/frame.ts';
import { inDisplayPixels } from '../../core/shapes/pixel-aspect.ts';
import type { FitAndLabel } from '../../core/shapes/point-regression.ts';
import { decodedFrames, type DecodingContext } from '../decoded-frames.ts';

type Fit = (image: GreyImage, label: Landmarks<'image'>) => FitAndLabel | undefined;

/** Keeps one model's fits of labelled faces, so that each picture is decoded once. */
export class TaughtFaces {
  private readonly examples = new LRUCache<string, FitAndLabel[]>({ max: 256 });

  /** Leaves out the pictures that cannot be read, and the faces that `fit` refuses. */
  async of(faces: readonly TaughtFace[], fit: Fit, context: DecodingContext): Promise<FitAndLabel[]> {
    const unread = faces.filter((face) => !this.examples.get(keyOf(face)));
    for await (const decoded of decodedFrames<GreyImage, TaughtFace>(unread, context)) {
      const example =
        'image' in decoded && fit(decoded.image, inDisplayPixels(decoded.image, decoded.frame.label));
      this.examples.set(keyOf(decoded.frame), example ? [example] : []);
    }
    return faces.flatMap((face) => this.examples.get(keyOf(face)) ?? []);
  }
}

function keyOf({ media, stamp, label }: TaughtFace): string {
  return `${JSON.stringify(media)} ${stamp} ${label.scheme} ${label.points.join()}`;
}
