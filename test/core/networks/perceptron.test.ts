import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Perceptron } from '../../../src/core/networks/perceptron.ts';
import { sum } from '../../../src/core/numbers.ts';
import { Random } from '../../../src/core/random.ts';
import { kernels } from '../../support/kernels.ts';

const upTo = (max: number, step = 1) => fc.integer({ min: 1, max }).map((count) => step * count);

function randomPerceptron(random, widths) {
  const floats = (count) => Array.from({ length: count }, () => random.within(1));
  const [inputs, first] = widths;
  const bytes = Int8Array.from(floats(first * inputs), (value) => 127 * value);
  const [scales, biases] = [floats(first).map((value) => value / 1e4), floats(first)];
  const further = widths
    .slice(2)
    .map((units, i) => ({ weights: floats(widths[i + 1] * units), biases: floats(units) }));
  const plainly = (features) =>
    further.reduce(
      (below, layer) =>
        layer.biases.map(
          (bias, unit, { length }) =>
            bias + sum(below.map((x, i) => Math.max(0, x) * layer.weights[i * length + unit])),
        ),
      biases.map(
        (bias, unit) => bias + scales[unit] * sum(features.map((x, i) => x * bytes[unit * inputs + i])),
      ),
    );
  return { inputs, plainly, first: { weights: new Uint8Array(bytes.buffer), scales, biases }, further };
}

test('perceptrons of any widths, side by side, give what plain sums give, each time they are applied', () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(upTo(5, 16), upTo(6, 4), upTo(21), upTo(9)), { minLength: 1, maxLength: 3 }),
      fc.nat(),
      (widths, seed) => {
        using _ = kernels.heap.scope();
        const random = new Random(seed);
        const each = widths.map((own) => randomPerceptron(random, own));
        const perceptron = new Perceptron(kernels, ...each);
        for (let round = 0; round < 2; round++) {
          const features = each.map(({ inputs }) => Array.from({ length: inputs }, () => random.below(128)));
          const expected = each.flatMap(({ plainly }, i) => plainly(features[i]));
          const found = perceptron.apply(kernels.heap.copy(Int8Array, features.flat()).byteOffset);
          expect([...found]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
        }
      },
    ),
  ));
