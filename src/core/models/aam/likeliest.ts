import { Matrix, pseudoInverse } from 'ml-matrix';
import type { PcaModel } from '../../linalg/pca.ts';
import { dot } from '../../linalg/dot.ts';

/**
 * Gives, for any c, the shortest c with the same shape: the one whose texture is the likeliest for that shape.
 * A residual against it keeps all that the texture says of the shape, which a well-fitted texture would absorb.
 */
export function minimumNormProjector({ modes }: PcaModel): (c: readonly number[]) => number[] {
  const shapes = new Matrix(modes.map((mode) => [...mode]));
  const projector = shapes.mmul(pseudoInverse(shapes, 1e-6)).to2DArray();
  return (c) => projector.map((row) => dot(row, c));
}
