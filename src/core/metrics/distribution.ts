/** Errors here are one for each face, with Infinity for a face that was not found. */

/** A cumulative error distribution: `shares[i]` of the faces have an error of at most `errors[i]`. */
export interface Curve {
  errors: number[];
  shares: number[];
}

const CURVE_STEPS = 100;

export function cumulativeErrors(errors: readonly number[], limit: number): Curve {
  const sorted = Float64Array.from(errors).sort();
  const curve: Curve = { errors: [], shares: [] };
  let within = 0;
  for (let step = 0; step <= CURVE_STEPS; step++) {
    const error = (limit * step) / CURVE_STEPS;
    while (within < sorted.length && sorted[within]! <= error) within++;
    curve.errors.push(error);
    curve.shares.push(within / (sorted.length || 1));
  }
  return curve;
}

/** Null for no values. */
export function mean(values: readonly number[]): number | null {
  return values.length ? values.reduce((sum, value) => sum + value, 0) / values.length : null;
}

/** The exact area under the curve from 0 to `limit`, divided by `limit`. */
export function areaUnderCurve(errors: readonly number[], limit: number): number {
  return mean(errors.map((error) => Math.max(0, 1 - error / limit))) ?? 0;
}

export function failureRate(errors: readonly number[], limit: number): number {
  return mean(errors.map((error) => Number(error > limit))) ?? 0;
}
