import { hash } from 'node:crypto';
import type { Model } from '../../core/models/interface/model.ts';
import type { Frame, GreyImage } from '../../core/records/frame.ts';
import { cosineHash, mayBeCopyOf, numberedKey, PictureIndex } from '../../core/seen/picture-index.ts';
import type { NoteOf } from './tracking-pool.ts';

type Located = Pick<Frame, 'media'>;

function pictureDigest({ pixels }: GreyImage): string {
  return hash('sha256', pixels).slice(0, 16);
}

/** What a model records of a training picture: enough to know a copy of it, resized or re-encoded, and no more. */
export function pictureKey(image: GreyImage): string {
  return pictureDigest(image) + cosineHash(image);
}

/** What it records of a picture that it was adapted on. */
export function adaptedKey(image: GreyImage, { media }: Located): string {
  return numberedKey(pictureKey(image), media);
}

/** Tells whether any of the models was adapted on a picture, or on a copy of it. */
export function adaptedPictures(models: readonly Model[]): NoteOf<boolean> {
  const keys = models.flatMap(({ card }) => card.adaptations.flatMap(({ images }) => images));
  if (keys.length === 0) return { always: false };
  const index = new PictureIndex(keys);
  return (image, { media }) => {
    // Most frames of a video are spared the hash.
    const key = keys.some((listed) => mayBeCopyOf(listed, media)) ? pictureKey(image) : pictureDigest(image);
    return index.find(key, media) !== undefined;
  };
}
