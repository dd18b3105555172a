import type { View } from '../features/face-features.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import type { Look } from '../sdm/likeness.ts';
import { lookOf } from '../sdm/memory.ts';
import { IDENTITY } from '../shapes/affine.ts';

/** A face as the model sees it, with the NME that it expects of its fit. */
export interface Glimpse extends Look {
  error: number;
}

export function glimpseOf({ stages, model }: Cascade, view: View, { shape, error }: JudgedFit): Glimpse {
  const features = stages.at(-1)!.observer.observe(view, { shape, frame: IDENTITY });
  return { ...lookOf(shape, features.slice(), model.meanShape), error };
}
