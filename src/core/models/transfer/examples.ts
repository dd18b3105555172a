import { unwarped, type WarpedImage } from '../../features/face-features.ts';
import { Mirroring } from '../../features/mirroring.ts';
import { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { GreyImage } from '../../records/frame.ts';
import type { TrainingRecord } from '../../seen/seen-data.ts';
import { scaleOf, transformShape } from '../../shapes/affine.ts';
import type { FitAndLabel } from '../../shapes/point-regression.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { boundingBox } from '../../shapes/shape.ts';
import type { ViewFitter } from '../interface/fitter.ts';
import { fitLabelledFace } from '../interface/labelled-fit.ts';
import type { TrainingHost, TrainingImage } from '../interface/training.ts';

/** What a crop keeps around the face, in face units, and the most pixels that one of those needs. */
const CROP = { margin: 0.7, scale: 120 };

/** A labelled face or its mirror image, in the coordinates of its crop. */
export interface Example extends FitAndLabel {
  source: TrainingImage;
  crop: GreyImage;
  mirroring: Mirroring;
}

export function pictureOf({ crop, mirroring }: Example, pyramid: Pyramid): WarpedImage {
  return mirroring.picture(unwarped(pyramid.load(crop)));
}

/** Fits the base to each labelled face, and to its mirror image. `missed` are the pictures with a face that it cannot fit. */
export async function readExamples(
  { kernels, fitter }: { kernels: Kernels; fitter: ViewFitter },
  { scheme, images, mirror }: { scheme: Scheme; images: TrainingImage[]; mirror: boolean },
  host: TrainingHost,
  record: TrainingRecord,
): Promise<{ examples: Example[]; faces: number; missed: TrainingImage[] }> {
  const { scheme: baseScheme, meanShape } = fitter.views[0]!;
  const pyramid = new Pyramid(kernels);
  const sides = mirror && scheme.mirror && baseScheme.mirror ? [false, true] : [false];
  const examples: Example[] = [];
  const missed: TrainingImage[] = [];
  for await (const { item: source, image } of host.pictures(images, record)) {
    const picture = unwarped(pyramid.load(image));
    for (const label of source.labels) {
      const found = fitLabelledFace(fitter, picture, { scheme: scheme.id, points: label });
      if (!found) {
        missed.push(source);
        continue;
      }
      const unit = scaleOf(fitSimilarity(meanShape, found));
      const { x, y, width, height } = boundingBox(Float64Array.of(...found, ...label));
      const margin = CROP.margin * unit;
      const region = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
      const { image: crop, fromImage } = pyramid.crop(region, unit / CROP.scale);
      for (const isMirrored of sides) {
        const [mirroring, ofBase] = [
          new Mirroring(scheme, isMirrored),
          new Mirroring(baseScheme, isMirrored),
        ];
        const start = { scheme: baseScheme.id, points: ofBase.shape(found) };
        const fit = isMirrored ? ofBase.shape(fitter.atLabel(ofBase.picture(picture), start).shape) : found;
        examples.push({
          source,
          crop,
          mirroring,
          fit: ofBase.shape(transformShape(fromImage, fit)),
          label: mirroring.shape(transformShape(fromImage, label)),
        });
      }
    }
  }
  return { examples, faces: examples.length / sides.length, missed };
}
