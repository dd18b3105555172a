import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NetworkTrainer } from '../../../scripts/head-model/network-trainer.ts';
import { canvasToImage, DenseHog, windowLength } from '../../../src/core/detection/dense-hog.ts';
import { WindowNetwork } from '../../../src/core/detection/window-network.ts';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import { Random } from '../../../src/core/random.ts';
import { similarity } from '../../../src/core/shapes/affine.ts';
import { readGrey } from '../../../src/formats/media/read-media.ts';
import { loadHeadModel } from '../../../src/worker/models/detector.ts';
import { kernels } from '../../support/kernels.ts';
import { franck } from '../../support/pictures.ts';

const pyramid = new Pyramid(kernels).load(await readGrey({ path: franck }));
const cells = new DenseHog(kernels);
const frames = fc
  .record({
    size: fc.integer({ min: 30, max: 300 }),
    x: fc.integer({ min: 0, max: 720 }),
    y: fc.integer({ min: 0, max: 576 }),
  })
  .map(({ size, x, y }) => similarity(size, 0, { x, y }));

function describeInto(features: Int8Array, window, frame) {
  using _ = kernels.heap.scope();
  const canvas = cells.reserveCanvas(window.side, window.side);
  pyramid.warp(canvasToImage(canvas, frame, window.span), canvas);
  cells.describeWindow(canvas, window, features.byteOffset);
  return features;
}

test('a network gives what its weights give in plain arithmetic', async () => {
  const { refinement } = loadHeadModel();
  const { window, first, further } = refinement;
  const network = new WindowNetwork(kernels, refinement);
  const features = kernels.heap.zeros(Int8Array, windowLength(window));
  const weights = Int8Array.from(first.weights);
  await fc.assert(
    fc.property(frames, (frame) => {
      describeInto(features, window, frame);
      expect(Math.min(...features)).toBeGreaterThanOrEqual(0);
      let values = first.biases.map(
        (bias, unit) =>
          bias +
          first.scales[unit] *
            features.reduce((sum, value, i) => sum + value * weights[unit * features.length + i], 0),
      );
      for (const { weights, biases } of further) {
        values = biases.map((bias, unit) =>
          values.reduce(
            (sum, value, i) => sum + Math.max(0, value) * weights[i * biases.length + unit],
            bias,
          ),
        );
      }
      network.predict(pyramid, frame).forEach((value, i) => expect(value).toBeCloseTo(values[i], 3));
    }),
    { numRuns: 15 },
  );
});

test('a scan scores each window as a look at it alone does, but for what blurs in at its edge', async () => {
  const network = new WindowNetwork(kernels, loadHeadModel().proposal);
  await fc.assert(
    fc.property(frames, fc.nat(14), (frame, at) => {
      using _ = kernels.heap.scope();
      const step = frame.xx / network.window.span;
      const moved = {
        ...frame,
        x: frame.x + step * ((at % 5) - 2),
        y: frame.y + step * (Math.floor(at / 5) - 1),
      };
      expect(
        Math.abs(network.scan(pyramid, frame, 5, 3)[at] - network.predict(pyramid, moved)[0]),
      ).toBeLessThan(0.6);
    }),
    { numRuns: 40 },
  );
});

test('a learnt network, once stored in bytes, tells how far its window is turned', () => {
  const window = { side: 4, span: 3, shaded: true };
  const random = new Random(1);
  const learner = new NetworkTrainer(kernels, window, [16, 8, 1], random);
  const turned = (angle: number) => similarity(200, angle, { x: 360, y: 360 });
  learner.train({
    samples: 20_000,
    rate: 5e-3,
    decay: 0,
    draw(features) {
      const angle = random.within(1);
      describeInto(features, window, turned(angle));
      return (outputs) => (outputs[0] -= angle);
    },
  });
  const network = new WindowNetwork(kernels, learner.network);
  for (const angle of [-0.8, 0, 0.5])
    expect(network.predict(pyramid, turned(angle))[0]).toBeCloseTo(angle, 1);
});
