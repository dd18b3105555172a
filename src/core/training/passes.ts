import type { Kernels } from '../kernels/kernels.ts';
import { pointErrors } from '../metrics/face-error.ts';
import { judgeTarget } from '../sdm/confidence.ts';
import { Observer, Stage, startAt, stepTo, type Fit } from '../sdm/stage.ts';
import { scaleOf } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { span } from '../shapes/scheme.ts';
import type { Shape } from '../shapes/shape.ts';
import { Decoys } from './decoys.ts';
import type { Pictures } from './pictures.ts';
import { drawSample, drawStart, randomSimilarity, type Sample } from './samples.ts';
import { KEPT_STEPS, type Pass, type Workspace } from './tasks.ts';

/** Of the judge's samples. The rest start far from their face. */
const USUAL_SHARE = 0.4;
const DECOY_SHARE = 0.35;

/** Writes the features of a pass's sample number `index`, and returns its targets. */
export type Describer = (index: number, features: Int8Array) => ArrayLike<number>;

export function passDescriber(
  kernels: Kernels,
  { plan, set, fits, errors, steps }: Workspace,
  pass: Pass,
  pictures: Pictures,
): Describer {
  const { meanShape } = plan;
  const points = span(0, meanShape.length / 2 - 1);
  const sampleAt = (index: number): Sample =>
    drawSample(plan, set, pass.disturbance, index * pass.stride, pictures);
  const errorOf = (fit: Fit, label: Shape): number =>
    pointErrors(label, fit.shape, points).mean / scaleOf(fitSimilarity(meanShape, label));

  if (pass.kind === 'judge') {
    const stages = pass.stages.map((stage) => new Stage(kernels, stage, meanShape));
    const decoys = new Decoys(kernels);
    const observer = new Observer(kernels, plan.judge, meanShape);
    return (index, features) => {
      const sample = sampleAt(index);
      const kind = sample.random.unit();
      const [isUsual, isDecoy] = [kind < USUAL_SHARE, kind > 1 - DECOY_SHARE];
      const view = isDecoy ? decoys.draw(sample.view, sample.random) : sample.view;
      const fit = isUsual
        ? drawStart(plan, set, sample)
        : startAt(randomSimilarity(sample.random, 0.4, 0.4, 0.4), meanShape);
      for (const stage of stages) stage.advance(view, fit);
      observer.observe(view, fit, features);
      const error = isDecoy ? Infinity : errorOf(fit, sample.label);
      if (isUsual) errors[index] = error;
      return [judgeTarget(error)];
    };
  }

  const previous = pass.previous && new Stage(kernels, pass.previous, meanShape);
  const observer = new Observer(kernels, pass.next, meanShape);
  const rowLength = meanShape.length + 4;
  const keepEvery = errors.length / KEPT_STEPS;
  return (index, features) => {
    const sample = sampleAt(index);
    const row = fits.subarray(index * rowLength, (index + 1) * rowLength);
    const fit = previous ? readFit(row) : drawStart(plan, set, sample);
    previous?.advance(sample.view, fit);
    observer.observe(sample.view, fit, features);
    writeFit(fit, row);
    errors[index] = errorOf(fit, sample.label);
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
