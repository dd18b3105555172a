import type { Detector } from '../detection/detector.ts';
import { InputError } from '../errors.ts';
import type { WarpedImage } from '../features/face-features.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { pointErrors } from '../metrics/face-error.ts';
import type { Personal } from '../models/interface/adaptation.ts';
import {
  hiddenIn,
  personaliseViews,
  type FittedFace,
  type ViewFit,
  type ViewFitter,
} from '../models/interface/fitter.ts';
import { fitLabelledFace } from '../models/interface/labelled-fit.ts';
import type { Model } from '../models/interface/model.ts';
import { isUntrained, untrainedMessage, viewForYaw } from '../models/interface/yaw-range.ts';
import { createViewFitter, personalOf, taughtFitter } from '../models/registry.ts';
import type { Landmarks } from '../records/frame.ts';
import { scaleOf } from '../shapes/affine.ts';
import { sharedPoints, type FitAndLabel } from '../shapes/point-regression.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { pointMapping, schemeById } from '../shapes/schemes.ts';
import { pointCount, presentPoints, selectPoints, type Box, type Shape } from '../shapes/shape.ts';
import { ShapeCompleter } from './shape-completer.ts';

export type Start =
  | { kind: 'detect' }
  /**
   * Looks for one person: the largest face or, given a box, first the face in that box, which spares most of the
   * search.
   */
  | { kind: 'subject'; near?: Box }
  | { kind: 'box' | 'mean'; box: Box }
  | { kind: 'refit'; points: Shape; pins: readonly number[] };

/** A fit as confident as this, where the person was, is taken for their face. */
const FOUND_NEAR = 0.9;
/** In face units. A label that lies farther from the fit on average is unfinished or misplaced, and no labelling rule. */
const MAX_LABEL_OFFSET = 0.12;

function requireFreePoints(points: Shape, pins: readonly number[]): void {
  const placed = presentPoints(points);
  if (placed.some((point) => !pins.includes(point))) return;
  throw new InputError(
    placed.length < pointCount(points)
      ? 'There is nothing to refit: a refit keeps pinned points and leaves missing ones missing, and this face has ' +
          'no others. Start from the model or from a box to get all the points.'
      : 'There is nothing to refit, because every point is pinned. Unpin those that the model should place.',
  );
}

/** Proposes faces to correct, each from the view that serves its pose. */
export class Suggester {
  private readonly kernels: Kernels;
  private readonly detector: Detector;
  private readonly model: Model;
  private readonly fitter: ViewFitter;
  /** One for each view. */
  private readonly completers: ShapeCompleter[];

  constructor(
    kernels: Kernels,
    detector: Detector,
    model: Model,
    fitter = createViewFitter(kernels, detector, model),
  ) {
    this.kernels = kernels;
    this.detector = detector;
    this.model = model;
    this.fitter = fitter;
    this.completers = this.fitter.views.map((view) => new ShapeCompleter(view));
  }

  /** Replaces what the model has learnt of a person. Without `personal`, it goes back to the model as it was given. */
  personalise(personal: Personal = personalOf(this.model)): void {
    personaliseViews(this.fitter, personal);
  }

  /** Whether the model alone places every point of `scheme`. */
  covers(scheme: Scheme): boolean {
    return this.completers.every((completer) => completer.covers(scheme));
  }

  /** Pairs a label with the model's fit of its face. Undefined if the fit fails, or the label does not lie on the face. */
  exampleOf(image: WarpedImage, label: Landmarks<'image'>): FitAndLabel | undefined {
    const { scheme, meanShape } = this.fitter.views[0]!;
    const fit = presentPoints(label.points).length > 0 && fitLabelledFace(this.fitter, image, label);
    if (!fit) return undefined;
    const same = selectPoints(fit, sharedPoints(scheme, schemeById(label.scheme)));
    const both = presentPoints(same.map((value, i) => value + label.points[i]!));
    const isFar =
      both.length > 0 &&
      pointErrors(label.points, same, both).mean > MAX_LABEL_OFFSET * scaleOf(fitSimilarity(meanShape, fit));
    return isFar ? undefined : { fit, label: label.points };
  }

  /**
   * `examples` are labels in `scheme`, which place the points that the model lacks. Those that are `taught` come with the
   * model's fits, and also teach where the dataset puts each point. The largest face comes first.
   */
  suggest(
    image: WarpedImage,
    start: Start,
    scheme: Scheme,
    examples: readonly Shape[],
    taught: readonly FitAndLabel[] = [],
  ): Landmarks<'image'>[] {
    const { kernels, detector, model } = this;
    const fitter = start.kind !== 'mean' && taughtFitter(kernels, model, this.fitter, scheme, taught);
    if (fitter)
      return new Suggester(kernels, detector, model, fitter).suggest(image, start, scheme, examples);
    const { views } = this.fitter;
    const bare = (points: Shape): Landmarks<'image'>[] => [{ scheme: scheme.id, points }];
    if (start.kind === 'refit') {
      requireFreePoints(start.points, start.pins);
      const view = viewForYaw(views, this.trainedYaw(start.points, scheme));
      return bare(
        this.completers[views.indexOf(view)]!.refit(image, start.points, start.pins, scheme, examples),
      );
    }
    const first = this.completers[0]!;
    const onlyExamples = !pointMapping(views[0]!.scheme, scheme) && first.statistics(scheme, examples);
    if (start.kind === 'mean' || (start.kind === 'box' && onlyExamples))
      return bare(first.meanIn(start.box, scheme, examples));
    first.mappingTo(scheme);
    return this.find(image, start).map((face, rank) => {
      const own = views[face.viewIndex]!.scheme;
      if (rank === 0) this.trainedYaw(face.shape, own);
      const hidden = hiddenIn(scheme, own, face.hidden);
      const points = this.completers[face.viewIndex]!.fromFit(face.shape, scheme, examples);
      return { scheme: scheme.id, points, hidden: hidden.length > 0 ? hidden : undefined };
    });
  }

  private find(image: WarpedImage, start: Exclude<Start, { kind: 'refit' }>): (FittedFace & ViewFit)[] {
    const { fitter } = this;
    if ('box' in start) return fitter.inBoxes(image, [start.box], 'all');
    if (start.kind === 'detect') return fitter.find(image, 'all');
    if (!start.near) return fitter.find(image, 'largest');
    const near = fitter.inBoxes(image, [start.near], 'all');
    return near[0]!.confidence >= FOUND_NEAR ? near : fitter.find(image, 'all');
  }

  /** Returns the yaw by which to choose a view, and throws if no view was trained for it. */
  private trainedYaw(shape: Shape, scheme: Scheme): number {
    const { card } = this.model;
    const yaw = this.completers.length > 1 ? (poseOfShape(shape, scheme)?.yaw ?? 0) : 0;
    if (isUntrained(card, yaw)) throw new InputError(untrainedMessage(card, yaw));
    return yaw;
  }
}
