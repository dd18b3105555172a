// With many labels, or pictures unlike the base's, an SDM that is trained from nothing knows something that the base does not.
import { Pyramid } from '../../image/pyramid.ts';
import { pointErrors } from '../../metrics/face-error.ts';
import { mean } from '../../numbers.ts';
import { normalisingLength } from '../../shapes/normalising-length.ts';
import type { RegressedShape } from '../../shapes/point-regression.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { presentPoints, type Shape } from '../../shapes/shape.ts';
import type { TrainingHost, TrainingLabels, TrainingOptions } from '../interface/training.ts';
import type { SdmModel } from '../sdm/fit/model.ts';
import { sdm } from '../sdm/kind.ts';
import { trainSingleView } from '../sdm/train/train-sdm.ts';
import { pictureOf, type Example } from './examples.ts';
import { blended, partnerFitter } from './predictor.ts';

/** On fewer pictures, an SDM is worth its training time only where the base leaves a large error. */
const MIN_IMAGES = { usually: 60, ifPoor: 20 };
const SHARES = [0, 0.2, 0.35, 0.5, 0.65, 0.8, 1];
const POOR_NME = 0.05;

export function errorOf(label: Shape, fit: Shape, scheme: Scheme): number {
  return pointErrors(label, fit, presentPoints(label)).mean / normalisingLength(label, scheme);
}

export async function trainFromNothing(
  { scheme, images }: TrainingLabels,
  options: TrainingOptions,
  host: TrainingHost,
): Promise<SdmModel> {
  const model = await trainSingleView(
    { scheme, images: images.map((image) => ({ ...image, hidden: [] })) },
    options,
    host,
  );
  return { ...model, card: { ...model.card, kind: sdm.name } };
}

/**
 * Trains an SDM without the first fold, and finds there by what share the cross-validated trials should move toward its
 * fits, or that it is better `alone`.
 */
export async function shareOfPartner(
  labels: TrainingLabels,
  trials: readonly (Example & RegressedShape & { fold: number })[],
  options: TrainingOptions,
  host: TrainingHost,
): Promise<number | 'alone'> {
  const { scheme, images } = labels;
  const held = trials.filter(({ fold }) => fold === 0);
  const onBase = mean(held.map(({ label, shape }) => errorOf(label, shape, scheme)));
  if (images.length < (onBase > POOR_NME ? MIN_IMAGES.ifPoor : MIN_IMAGES.usually)) return 0;
  const sources = new Set(held.map(({ source }) => source));
  const others = images.filter((image) => !sources.has(image));
  const rival = await trainFromNothing({ ...labels, images: others }, options, {
    ...host,
    reportStages: async () => {},
  });
  const kernels = host.createKernels();
  const [fit, pyramid] = [partnerFitter(kernels, rival), new Pyramid(kernels)];
  const fits = held.map((trial) => fit(pictureOf(trial, pyramid), trial.shape));
  const errorOfAll = (shapes: readonly Shape[]): number =>
    mean(held.map(({ label }, i) => errorOf(label, shapes[i]!, scheme)));
  const errors = SHARES.map((share) => errorOfAll(held.map((trial, i) => blended(trial, fits[i]!, share))));
  const least = Math.min(...errors);
  return errorOfAll(fits) < least ? 'alone' : (SHARES[errors.indexOf(least)] ?? 0);
}
