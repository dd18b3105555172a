import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Perceptron } from '../../../src/core/networks/perceptron.ts';
import { sum } from '../../../src/core/numbers.ts';
import { Random } from '../../../src/core/random.ts';
import { kernels } from '../../support/kernels.ts';

const upTo = (max: number, step = 1) => fc.integer({ min: 1, max }).map((count) => step * count);

test('a perceptron of any widths gives what plain sums give, each time it is applied', () =>
  fc.assert(
    fc.property(
      upTo(5, 16),
      upTo(6, 4),
      upTo(21),
      upTo(9),
      fc.nat(),
      (inputs, first, second, outputs, seed) => {
        using _ = kernels.heap.scope();
        const random = new Random(seed);
        const floats = (count: number) => Array.from({ length: count }, () => random.within(1));
        const bytes = Int8Array.from(floats(first * inputs), (value) => 127 * value);
        const [scales, biases] = [floats(first).map((value) => value / 1e4), floats(first)];
        const further = [
          { weights: floats(first * second), biases: floats(second) },
          { weights: floats(second * outputs), biases: floats(outputs) },
        ];
        const perceptron = new Perceptron(kernels, [
          { weights: new Uint8Array(bytes.buffer), scales, biases },
          ...further,
        ]);
        for (let round = 0; round < 2; round++) {
          const features = Array.from({ length: inputs }, () => random.below(128));
          const expected = further.reduce(
            (below, layer) =>
              layer.biases.map(
                (bias, unit, { length }) =>
                  bias + sum(below.map((x, i) => Math.max(0, x) * layer.weights[i * length + unit])),
              ),
            biases.map(
              (bias, unit) => bias + scales[unit] * sum(features.map((x, i) => x * bytes[unit * inputs + i])),
            ),
          );
          const found = perceptron.apply(kernels.heap.copy(Int8Array, features).byteOffset);
          expect([...found]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
        }
      },
    ),
  ));
