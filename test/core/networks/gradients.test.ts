import { expect, test } from 'vitest';
import { huberLoss, logisticLoss } from '../../../scripts/head-model/network-trainer.ts';
import { entries } from '../../../src/core/linalg/matrix.ts';
import { initialiseLayers, PerceptronTrainer } from '../../../src/core/networks/perceptron-trainer.ts';
import { sum } from '../../../src/core/numbers.ts';
import { Random } from '../../../src/core/random.ts';
import { kernels } from '../../support/kernels.ts';

const BATCH = 5;
const STEP = 1e-6;
/** The kernels work in single precision, and the differences in double precision. */
const TOLERANCE = 1e-4;

/** A perceptron with a batch fed to it, and an independent forward pass in double precision. */
function network(widths: number[], random: Random) {
  const layers = initialiseLayers(kernels, widths, BATCH, random);
  for (const { weights } of layers)
    entries(kernels, weights).forEach((weight, i, all) => (all[i] = weight + 0.1 * random.normal()));
  const trainer = new PerceptronTrainer(kernels, layers);
  const batch = Array.from({ length: BATCH }, () =>
    Array.from({ length: widths[0] }, () => random.below(64)),
  );
  batch.forEach((features, sample) => trainer.feed(sample, kernels.heap.copy(Int8Array, features)));
  const weights = layers.map((layer) => Float64Array.from(entries(kernels, layer.weights)));
  const outputs = (sample: number) =>
    weights.reduce(
      (below, matrix, layer) => {
        const inputs = [...below.map((value) => (layer > 0 ? Math.max(0, value) : value)), 1];
        const units = widths[layer + 1];
        return Array.from({ length: units }, (_, unit) =>
          sum(inputs.map((x, i) => x * matrix[i * units + unit])),
        );
      },
      batch[sample].map((byte) => (byte - 28) / 32),
    );
  return { layers, trainer, weights, outputs };
}

/** The largest relative error, over the layers, of backpropagation against central differences of `loss`. */
function gradientError(networks, loss: (sample: number) => number) {
  const total = () => sum(Array.from({ length: BATCH }, (_, sample) => loss(sample)));
  const errors = networks.flatMap(({ trainer, layers, weights }) => {
    trainer.backward();
    return weights.map((matrix, layer) => {
      const numerical = matrix.map((weight, i) => {
        const [above, below] = [STEP, -STEP].map((step) => ((matrix[i] = weight + step), total()));
        matrix[i] = weight;
        return (above - below) / (2 * STEP);
      });
      const analytic = entries(kernels, layers[layer].gradients);
      return Math.hypot(...numerical.map((value, i) => value - analytic[i])) / Math.hypot(...numerical);
    });
  });
  return Math.max(...errors);
}

function singleError(widths: number[], loss, gradient, damage = (_gradients) => {}) {
  const one = network(widths, new Random(1));
  const outputs = one.trainer.forward();
  const width = widths.at(-1);
  for (let at = 0; at < outputs.length; at += width) gradient(outputs.subarray(at, at + width));
  damage(one);
  return gradientError([one], (sample) => loss(one.outputs(sample)));
}

const halfSquares = (outputs) => sum(outputs.map((value) => value ** 2 / 2));
/** The gradient of `halfSquares` is the outputs themselves. */
const unchanged = () => {};

test.each([[[16, 3]], [[16, 8, 5]], [[16, 12, 8, 6]]])(
  'backpropagation through layers of %j is right',
  (widths) => {
    expect(singleError(widths, halfSquares, unchanged)).toBeLessThan(TOLERANCE);
  },
);

test('the check fails for a gradient that is 1 % out, and for one that ignores the ReLUs', () => {
  const scaled = (outputs) => outputs.forEach((value, i) => (outputs[i] = 1.01 * value));
  expect(singleError([16, 8, 5], halfSquares, scaled)).toBeGreaterThan(50 * TOLERANCE);
  const unmask = ({ layers }) =>
    entries(kernels, layers[1].inputs).forEach((value, i, all) => (all[i] = value || 1e-20));
  expect(singleError([16, 8, 5], halfSquares, unchanged, unmask)).toBeGreaterThan(0.1);
});

test.each([true, false])("the head detector's losses have the right gradients (a face: %s)", (isFace) => {
  const [targets, weights] = [
    [0.1, -0.2, 0, 0.3, -0.1],
    [0.6, 0.5, 0.4, 0.3, 0.2],
  ];
  const huber = (error) => (Math.abs(error) < 0.04 ? error ** 2 / 0.08 : Math.abs(error) - 0.02);
  const loss = ([logOdds, ...moves]) =>
    Math.log1p(Math.exp(isFace ? -logOdds : logOdds)) +
    (isFace ? sum(moves.map((move, i) => weights[i] * huber(move - targets[i]))) : 0);
  const gradient = logisticLoss(isFace, isFace ? huberLoss(targets, weights) : undefined);
  expect(singleError([16, 12, 8, 6], loss, gradient)).toBeLessThan(TOLERANCE);
});
