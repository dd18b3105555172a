import type { Kernels } from '../../../kernels/kernels.ts';
import { FeatureExtractor, loadStage, stepTo, type Fit } from '../fit/cascade.ts';
import { scoreTarget } from './calibration.ts';
import { errorsOf, FitSimulator } from './fit-simulator.ts';
import type { ImageCache } from './image-cache.ts';
import { drawSample, drawStart, KEPT_STEPS, type Workspace } from './samples.ts';
import type { Pass } from './tasks.ts';

/** Writes the features of a pass's sample number `index`, and returns its targets. */
export type Describer = (index: number, features: Int8Array) => ArrayLike<number>;

export function passDescriber(
  kernels: Kernels,
  { plan, set, fits, errors, steps }: Workspace,
  pass: Pass,
  images: ImageCache,
): Describer {
  const { meanShape } = plan;
  if (pass.kind === 'confidence') {
    const simulator = new FitSimulator(kernels, plan, set, images, pass.cascade);
    return (index, features) => {
      const trial = simulator.run(index * pass.stride);
      features.set(simulator.features(trial));
      if (trial.kind === 'usual') errors[index] = trial.errors[0]!;
      return trial.errors.map(scoreTarget);
    };
  }

  const previous = pass.previous && loadStage(kernels, pass.previous, meanShape);
  const extractor = new FeatureExtractor(kernels, pass.next, meanShape);
  const rowLength = meanShape.length + 4;
  const keepEvery = errors.length / KEPT_STEPS;
  return (index, features) => {
    const sample = drawSample(plan, set, pass.augmentation, index * pass.stride, images);
    const row = fits.subarray(index * rowLength, (index + 1) * rowLength);
    const fit = previous ? readFit(row) : drawStart(plan, set, sample);
    previous?.advance(sample.image, fit);
    extractor.extract(sample.image, fit, features);
    writeFit(fit, row);
    errors[index] = errorsOf(fit.shape, sample.label, plan)[0]!;
    const step = stepTo(sample.label, fit);
    for (let kept = Math.ceil(index / keepEvery); kept < (index + 1) / keepEvery; kept++) {
      steps.set(step, kept * step.length);
    }
    return step;
  };
}

function readFit(row: Float32Array): Fit {
  const end = row.length - 4;
  const [xx, yx, x, y] = [row[end]!, row[end + 1]!, row[end + 2]!, row[end + 3]!];
  return { shape: new Float64Array(row.subarray(0, end)), frame: { xx, xy: -yx, x, yx, yy: xx, y } };
}

function writeFit({ shape, frame }: Fit, row: Float32Array): void {
  row.set(shape);
  row.set([frame.xx, frame.yx, frame.x, frame.y], shape.length);
}
