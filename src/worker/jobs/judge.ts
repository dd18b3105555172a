import { heldPicture } from '../held-picture.ts';
import type { Handler } from '../job-context.ts';
import { openModel } from '../models/model-store.ts';
import { ReviewWork } from '../threads/review-work.ts';

const work = new ReviewWork();
let loaded: string | undefined;

export const judge: Handler<'judge'> = async ({ media, stamp, model, landmarks }, context) => {
  const image = await heldPicture(media, stamp, context);
  if (loaded !== model) work.load(openModel(model));
  loaded = model;
  const verdict = work.judge(image, landmarks);
  if (!verdict) return null;
  const pointConfidence = Array.from(verdict.pointConfidence, (value) =>
    Number.isNaN(value) ? null : value,
  );
  return { ...verdict, pointConfidence };
};
