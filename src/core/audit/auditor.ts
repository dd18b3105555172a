import { median } from '../linalg/median.ts';
import type { ViewModel } from '../models/interface/fitter.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { pointMapping } from '../shapes/schemes.ts';
import { AnnotationBias } from './annotation-bias.ts';
import { SUSPECT_SCORE } from './finding.ts';
import { LabelFaultTest, type FaultTestResult } from './label-fault-test.ts';
import { FACE_CONFIDENCE, type ReferenceFit } from './reference-fit.ts';

/** The bias is estimated from at most this many labels, drawn from the whole dataset. */
export const SAMPLE_SIZE = 1000;
/** Cross-validation: no label is tested against a bias that it helped to estimate, which would hide its fault. */
const FOLDS = 4;
const ROUNDS = 2;
/** At least this share of the labels count as inliers, however loosely the dataset is labelled. */
const MIN_INLIER_SHARE = 0.6;
/** Mild strays count as inliers, or the variance of points that often wander would be underestimated. */
const STRAY_ALLOWANCE = 2;

/** A reference fit, with a number that decides its fold. */
export type NumberedFit = ReferenceFit & { number: number };

/**
 * Robustly estimates the annotation bias and noise of one view from a sample of labels, and tests any label against
 * them.
 */
export class Auditor {
  private tests: LabelFaultTest[];

  constructor(view: Pick<ViewModel, 'scheme' | 'meanShape'>, scheme: Scheme, sample: readonly NumberedFit[]) {
    const mapping = pointMapping(view.scheme, scheme) ?? span(1, scheme.pointCount).fill(-1);
    const confident = sample.filter(({ confidence }) => confidence >= FACE_CONFIDENCE);
    const medianError = median(sample.map(({ error }) => error));
    const outside = (fold: number, among: NumberedFit[]): NumberedFit[] =>
      among.filter(({ number }) => number % FOLDS !== fold);
    const biases = span(0, FOLDS - 1).map(
      (fold) => new AnnotationBias(outside(fold, confident), mapping, view.meanShape),
    );
    let precisions = biases.map((bias) => bias.estimatePrecision([]));
    const tests = (): LabelFaultTest[] =>
      biases.map((bias, fold) => new LabelFaultTest(scheme, bias, precisions[fold]!, medianError));
    this.tests = tests();
    for (let round = 0; round < ROUNDS; round++) {
      const inliers = this.inliers(confident);
      precisions = biases.map((bias, fold) =>
        bias.estimatePrecision(outside(fold, inliers), precisions[fold]),
      );
      this.tests = tests();
    }
  }

  test(fit: NumberedFit): FaultTestResult | undefined {
    return this.tests[fit.number % FOLDS]!.test(fit);
  }

  private inliers(fits: readonly NumberedFit[]): NumberedFit[] {
    const scores = Float64Array.from(fits, (fit) => {
      const { score = Infinity, fault } = this.test(fit) ?? {};
      return fault === 'stray' ? score / STRAY_ALLOWANCE : score;
    });
    const limit = Math.max(
      SUSPECT_SCORE,
      scores.toSorted()[Math.floor(MIN_INLIER_SHARE * (scores.length - 1))]!,
    );
    return fits.filter((_, i) => scores[i]! <= limit);
  }
}
