/** A cumulative error distribution: `shares[i]` of the faces have an error of at most `errors[i]`. */
export interface CedCurve {
  errors: number[];
  shares: number[];
}

const CURVE_STEPS = 100;

/** Accumulates one error for each face, in constant memory. Infinity stands for a face that was not found. */
export class ErrorDistribution {
  faces = 0;
  found = 0;
  private sum = 0;
  private area = 0;
  private failures = 0;
  /** Entry i counts the errors above step i - 1, up to step i. */
  private readonly counts = new Float64Array(CURVE_STEPS + 1);
  private readonly curveEnd: number;
  private readonly failure: number;

  constructor(curveEnd: number, failure: number) {
    this.curveEnd = curveEnd;
    this.failure = failure;
  }

  /** Over the faces found; null if there are none. */
  get mean(): number | null {
    return this.found ? this.sum / this.found : null;
  }

  /** The exact area under the curve up to the failure threshold, divided by that threshold. */
  get auc(): number {
    return this.faces && this.area / this.faces;
  }

  get failureRate(): number {
    return this.faces && this.failures / this.faces;
  }

  get curve(): CedCurve {
    let within = 0;
    return {
      errors: Array.from(this.counts, (_, step) => (this.curveEnd * step) / CURVE_STEPS),
      shares: Array.from(this.counts, (count) => this.faces && (within += count) / this.faces),
    };
  }

  /** NaN, for a face that has no such error, counts for nothing. */
  add(error: number): void {
    if (Number.isNaN(error)) return;
    this.faces++;
    this.area += Math.max(0, 1 - error / this.failure);
    if (error > this.failure) this.failures++;
    if (error <= this.curveEnd) this.counts[Math.ceil((error / this.curveEnd) * CURVE_STEPS)]!++;
    if (error === Infinity) return;
    this.found++;
    this.sum += error;
  }
}
