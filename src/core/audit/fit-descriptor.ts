import type { WarpedImage } from '../features/face-features.ts';
import type { Cascade, ScoredFit } from '../models/sdm/fit/cascade.ts';
import type { FaceDescriptor } from '../models/sdm/fit/residual-kernel.ts';
import { describeFace } from '../models/sdm/fit/residual-gaussian-process.ts';
import { IDENTITY } from '../shapes/affine.ts';

/** A face as the model sees it, with the NME that it expects of its fit. */
export interface FitDescriptor extends FaceDescriptor {
  error: number;
}

export function describeFit(
  { stages, model }: Cascade,
  view: WarpedImage,
  { shape, error }: ScoredFit,
): FitDescriptor {
  const features = stages.at(-1)!.extractor.extract(view, { shape, frame: IDENTITY });
  return { ...describeFace(shape, features.slice(), model.meanShape), error };
}
