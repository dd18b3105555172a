import { InputError } from '../../core/errors.ts';
import { MAX_POINTS } from '../../core/shapes/schemes.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import type { MatValue } from '../mat/mat-value.ts';

/** Reads an N x 2 matrix of x and y, or its transpose. It gives undefined if there are only zeros and NaN. */
export function pointsOfMatrix(value: MatValue | undefined, name: string): Shape | undefined {
  if (value?.kind === 'numbers' && !value.values.some(Boolean)) return undefined;
  if (value?.kind !== 'numbers' || value.shape.length !== 2 || !value.shape.includes(2)) {
    throw new InputError(`Its ${name} is not an N x 2 matrix.`);
  }
  const { values, shape } = value;
  const count = values.length / 2;
  if (count > MAX_POINTS) throw new InputError(`Its ${name} has more than ${MAX_POINTS} points.`);
  const [pointStep, toY] = shape[1] === 2 ? [1, count] : [2, 1];
  const points = new Float64Array(values.length).fill(NaN);
  for (let i = 0; i < count; i++) {
    const x = values[i * pointStep]!;
    const y = values[i * pointStep + toY]!;
    if (Number.isFinite(x + y)) points.set([x, y], 2 * i);
  }
  return points;
}
