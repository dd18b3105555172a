import { unwarped } from '../../src/core/features/face-features.ts';
import { Mirroring } from '../../src/core/features/mirroring.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import { median } from '../../src/core/linalg/median.ts';
import { yawOutside, type YawRange } from '../../src/core/models/interface/yaw-range.ts';
import { sideLabels, turnedFaces } from '../../src/core/models/multiview/train-multiview.ts';
import { locateAndFit } from '../../src/core/models/sdm/fit/initialisation.ts';
import { SdmPredictor } from '../../src/core/models/sdm/fit/predictor.ts';
import { randomSimilarity } from '../../src/core/models/sdm/train/samples.ts';
import { trainSdm } from '../../src/core/models/sdm/train/train-sdm.ts';
import { Random } from '../../src/core/random.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import { compose } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { fitSimilarity } from '../../src/core/shapes/procrustes.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { trainingHost } from '../../src/worker/training/training-host.ts';
import type { Labelled } from './pictures.ts';
import { quiet } from './quiet.ts';

const STARTS = 5;
/** Of a side model's training samples, over all of its faces. */
const SAMPLES = 20_000;

export const kernels: Kernels = loadKernels();
const pyramid = new Pyramid(kernels);

/** A model of heads that face left, from those of the faces that are turned as far as `range`. */
export async function trainSide(faces: readonly Labelled[], range: YawRange): Promise<SdmPredictor> {
  const images = faces.map(({ path, points, hidden }) => ({
    media: { path },
    labels: [points],
    hidden: [hidden],
    boxes: [],
  }));
  const host = trainingHost('sdm', { kind: 'input', total: images.length }, quiet, []);
  const own = turnedFaces({ scheme: face68, images }, host).filter(({ yaw }) => yawOutside(range, yaw) === 0);
  const options = {
    preset: 'fast',
    base: 'none',
    seed: 1,
    mirror: false,
    stages: 4,
    starts: Math.ceil(SAMPLES / own.length),
  };
  return new SdmPredictor(kernels, await trainSdm(sideLabels(face68, own), options, host));
}

/** The median of fits from several starts around `guess`. `side` is -1 to fit the mirror image. */
export function medianFit(
  predictor: SdmPredictor,
  photo: GreyImage,
  guess: Shape,
  side: number,
): { shape: Shape; confidence: number } {
  const facing = new Mirroring(face68, side < 0);
  const view = facing.picture(unwarped(pyramid.load(photo)));
  const start = fitSimilarity(predictor.model.meanShape, facing.shape(guess));
  const random = new Random(STARTS);
  const fits = Array.from(
    { length: STARTS },
    () => locateAndFit(predictor, view, compose(start, randomSimilarity(random, 0.08, 0.05, 0.05)), 1).shape,
  );
  const shape = guess.map((_, i) => median(fits.map((fit) => fit[i]!)));
  return { shape: facing.shape(shape), confidence: predictor.assess(view, shape).confidence };
}
