import type { GreyImage } from '../../core/records/frame.ts';
import { cosineHash } from '../../core/seen/picture-index.ts';
import { pictureDigest } from './model-store.ts';

/** What a model records of a training picture: enough to know a copy of it, resized or re-encoded, and no more. */
export function pictureKey(image: GreyImage): string {
  return pictureDigest(image) + cosineHash(image);
}
