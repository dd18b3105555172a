// With many labels, or pictures unlike the base's, an SDM that is trained from nothing may be the better model.
import { Pyramid } from '../../image/pyramid.ts';
import { pointErrors } from '../../metrics/face-error.ts';
import { mean } from '../../numbers.ts';
import { normalisingLength } from '../../shapes/normalising-length.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { presentPoints, type Shape } from '../../shapes/shape.ts';
import type { TrainingHost, TrainingLabels, TrainingOptions } from '../interface/training.ts';
import { withRefiner, type SdmModel } from '../sdm/fit/model.ts';
import { loadViews } from '../sdm/fit/sdm-view.ts';
import { sdm } from '../sdm/kind.ts';
import { trainSingleView } from '../sdm/train/train-sdm.ts';
import { pictureOf, type Example } from './examples.ts';

/** On fewer pictures, an SDM wins only where the base leaves a large error. On very few, it never does. */
const MIN_IMAGES = { usually: 150, ifPoor: 20 };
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

/** Trains an SDM without the first fold, and compares it there with the cross-validated `shape` of each trial. */
export async function winsFromNothing(
  labels: TrainingLabels,
  trials: readonly (Example & { fold: number; shape: Shape })[],
  options: TrainingOptions,
  host: TrainingHost,
): Promise<boolean> {
  const { scheme, images } = labels;
  const held = trials.filter(({ fold }) => fold === 0);
  const onBase = mean(held.map(({ label, shape }) => errorOf(label, shape, scheme)));
  if (images.length < (onBase > POOR_NME ? MIN_IMAGES.ifPoor : MIN_IMAGES.usually)) return false;
  const sources = new Set(held.map(({ source }) => source));
  const others = images.filter((image) => !sources.has(image));
  const rival = await trainFromNothing({ ...labels, images: others }, options, {
    ...host,
    reportStages: async () => {},
  });
  const kernels = host.createKernels();
  const [view] = loadViews(kernels, [{ from: 0, to: Infinity, model: withRefiner(rival) }]);
  const pyramid = new Pyramid(kernels);
  const errors = held.map((trial) =>
    errorOf(trial.label, view!.fitNear(pictureOf(trial, pyramid), trial.shape).shape, scheme),
  );
  return mean(errors) < onBase;
}
