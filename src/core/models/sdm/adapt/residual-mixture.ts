import { CholeskyDecomposition, Matrix, type AbstractMatrix } from 'ml-matrix';
import { sum } from '../../../numbers.ts';
import { COMPONENT_COUNT, type ResidualVariances } from '../fit/residual-kernel.ts';
import { span } from '../../../shapes/scheme.ts';

/** That of a `Spread`, in squared face units. */
const VARIANCE_UNIT = 0.01 ** 2;

/** Why a region's fits may miss their labels. The odds favour a failure, as taking one for a habit spreads it. */
const MIXTURE_PRIORS: (ResidualVariances & { logOdds: number })[] = [
  // Small misses, half of which are the labels' own variation.
  { ties: [0.01, 0.47, 0.25, 0.64], noise: 0.16, logOdds: -0.7 },
  // Fits that failed on their pictures, which says little about other pictures.
  { ties: [0.01, 25, 30, 13], noise: 3.2, logOdds: 2.4 },
  // A large and lasting miss: an unusual face, or another habit of labelling.
  { ties: [8.7, 0.43, 0.01, 0.38], noise: 0.1, logOdds: -0.3 },
  // Labels that agree closely, as a teacher's do.
  { ties: [1.5, 0.01, 0.01, 0.01], noise: 0.01, logOdds: -3.4 },
];

/** Between the errors on two of the faces. */
export type Covariance = (face: number, other: number, spread: ResidualVariances) => number;

/**
 * Greville's block update in its kernel form, (K + noise × I)⁻¹ steps, for each cause. The results are weighed by
 * how well their cause accounts for the steps. There is one for each tie, with a row for each face as in `steps`.
 */
export function solveMixture(steps: number[][], covariance: Covariance): AbstractMatrix[] {
  const targets = new Matrix(steps);
  const { rows, columns } = targets;
  const accounts = MIXTURE_PRIORS.map((cause) => {
    const system = new Matrix(rows, rows);
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < i; j++) system.set(i, j, covariance(i, j, cause)).set(j, i, system.get(i, j));
      system.set(i, i, sum(cause.ties) + cause.noise);
    }
    const cholesky = new CholeskyDecomposition(system);
    const solution = cholesky.solve(targets);
    // A region's points err together, so all their coordinates count as one.
    const misfit = solution.dot(targets) / columns / VARIANCE_UNIT;
    const logVolume = sum(cholesky.lowerTriangularMatrix.diag().map(Math.log));
    return { ties: cause.ties, solution, logOdds: cause.logOdds - misfit / 2 - logVolume };
  });
  const best = Math.max(...accounts.map(({ logOdds }) => logOdds));
  const odds = accounts.map(({ logOdds }) => Math.exp(logOdds - best));
  return span(0, COMPONENT_COUNT - 1).map((tie) =>
    accounts.reduce(
      (gains, { ties, solution }, i) => gains.add(Matrix.mul(solution, (ties[tie]! * odds[i]!) / sum(odds))),
      Matrix.zeros(rows, columns),
    ),
  );
}
