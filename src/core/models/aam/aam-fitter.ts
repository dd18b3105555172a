import { headsFor, type Detector } from '../../detection/detector.ts';
import {
  MIN_RELATIVE_SIZE,
  selectBoxes,
  selectFaces,
  type WantedFaces,
} from '../../detection/face-selection.ts';
import { headBox } from '../../detection/head.ts';
import { UPRIGHT, type HaarScan } from '../../detection/viola-jones.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import { Mirroring } from '../../features/mirroring.ts';
import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { angleOf, compose, frameAround, IDENTITY, scaleOf, type Affine } from '../../shapes/affine.ts';
import { frameInBox } from '../../shapes/placement.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { schemeById } from '../../shapes/schemes.ts';
import type { Box } from '../../shapes/shape.ts';
import type { FaceFitter, FittedFace } from '../interface/fitter.ts';
import type { Match } from './level-search.ts';
import {
  VIEW_NAMES,
  viewsOf,
  type AamModel,
  type AamSettings,
  type NamedView,
  type ViewName,
} from './model.ts';
import { AamViewFitter } from './view-fitter.ts';

/** Each scan, and the views that its detections start. */
const SEARCHES: [HaarScan, readonly ViewName[]][] = [
  [UPRIGHT, VIEW_NAMES],
  [{ cascade: 'profile', angle: 0, mirrored: false }, ['left', 'frontal']],
  [{ cascade: 'profile', angle: 0, mirrored: true }, ['frontal', 'right']],
];
/** The profile scans stop at this share of the shorter side. */
const SMALLEST_SHARE = 0.1;
/** A detection is a face if its relative error is below `base`, plus `perLogWindow` times the log of its windows. */
const MAX_ERROR = { base: 0.1, perLogWindow: 0.22 };
const FRONTAL = VIEW_NAMES.indexOf('frontal');

interface Candidate extends FittedFace {
  /** E, rescaled so that views compare: 0 is typical of a good fit, and 1 of a failed one. */
  relativeError: number;
}

interface LoadedView extends NamedView {
  fitter: AamViewFitter;
  mirroring: Mirroring;
}

function bestOf(candidates: readonly Candidate[]): Candidate {
  return candidates.reduce((best, other) => (other.relativeError < best.relativeError ? other : best));
}

/** Fits each view from the frontal and profile detectors, or from the last frame, and keeps the lowest error. */
export class AamFitter implements FaceFitter {
  private readonly detector: Detector;
  private readonly card: AamModel['card'];
  private readonly scheme: Scheme;
  private readonly settings: AamSettings;
  private readonly views: LoadedView[];

  constructor(kernels: Kernels, detector: Detector, model: AamModel) {
    this.detector = detector;
    this.card = model.card;
    this.settings = model.settings;
    this.scheme = schemeById(model.card.scheme);
    this.views = viewsOf(model).map((view) => ({
      ...view,
      fitter: new AamViewFitter(kernels, view.model, model.settings),
      mirroring: new Mirroring(this.scheme, view.mirrored),
    }));
  }

  /** The head detector runs only if Viola-Jones finds nothing, as with a tilted or half-covered face. */
  find(image: WarpedImage, wanted: WantedFaces): FittedFace[] {
    const detected = this.detect(image, wanted);
    if (detected.length > 0) return detected.map((face) => this.follow(image, face));
    return headsFor(this.card, this.detector)
      .find(image.pyramid, wanted)
      .map((head) => this.inBox(image, headBox(head), angleOf(head.frame)));
  }

  inBoxes(image: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FittedFace[] {
    return selectBoxes(boxes, wanted).map((box) => this.inBox(image, box, 0));
  }

  /** The view may change only to a neighbour. */
  follow(image: WarpedImage, { shape, box, viewIndex = FRONTAL, pose }: FittedFace): FittedFace {
    const isReachable = ({ name }: LoadedView): boolean => {
      const steps = VIEW_NAMES.indexOf(name) - viewIndex;
      if (Math.abs(steps) !== 1) return steps === 0;
      return name === 'frontal' || !pose || -steps * pose.yaw > this.settings.minSideYaw;
    };
    const fits = this.views.filter(isReachable).map((view) => {
      const { fitter, mirroring } = view;
      return this.candidate(view, box, fitter.fromShape(mirroring.picture(image), mirroring.shape(shape)));
    });
    const { relativeError: _, ...face } = bestOf(fits);
    return { ...face, pose: poseOfShape(face.shape, this.scheme) };
  }

  private detect(image: WarpedImage, wanted: WantedFaces): FittedFace[] {
    const { pyramid } = image;
    const range = { largest: Infinity, smallest: 0 };
    const found: { face: FittedFace; frame: Affine; score: number }[] = [];
    for (const [scan, names] of SEARCHES) {
      const views = this.views.filter(({ name }) => names.includes(name));
      for (const { box, windows } of this.detector.violaJones.detect(pyramid, scan, range)) {
        const face = bestOf(views.map((view) => this.fromBox(image, view, scan, box)));
        if (!(face.relativeError < MAX_ERROR.base + MAX_ERROR.perLogWindow * Math.log(windows))) continue;
        const frame = frameAround(face.shape);
        found.push({ face, frame, score: -face.relativeError });
        range.smallest = Math.max(range.smallest, MIN_RELATIVE_SIZE[wanted] * scaleOf(frame));
      }
      range.smallest = Math.max(range.smallest, SMALLEST_SHARE * Math.min(pyramid.width, pyramid.height));
    }
    return selectFaces(found, wanted).map(({ face }) => face);
  }

  private inBox(image: WarpedImage, box: Box, angle: number): FittedFace {
    const fits = this.views.flatMap((view) =>
      this.settings.boxStarts.map((start) => this.fromBox(image, view, { ...UPRIGHT, angle }, box, start)),
    );
    return this.follow(image, bestOf(fits));
  }

  private fromBox(
    image: WarpedImage,
    view: LoadedView,
    scan: HaarScan,
    box: Box,
    start = IDENTITY,
  ): Candidate {
    const { model, fitter, mirroring } = view;
    const pose = frameInBox(model.placements[scan.cascade], mirroring.box(box), mirroring.angle(scan.angle));
    return this.candidate(view, box, fitter.fromPose(mirroring.picture(image), compose(pose, start)));
  }

  private candidate(view: LoadedView, box: Box, matches: Match[]): Candidate {
    const { shape, error, mahalanobis } = matches.at(-1)!;
    const { errors, hidden } = view.model;
    const relativeError = (error - errors.fitted) / (errors.lost - errors.fitted);
    const { midpoint, steepness, priorWeight } = this.settings.confidence;
    const cost = relativeError + priorWeight * (mahalanobis - 1);
    return {
      shape: view.mirroring.shape(shape),
      box,
      hidden: view.mirrored ? hidden.map((point) => this.scheme.mirror![point]!) : hidden,
      viewIndex: VIEW_NAMES.indexOf(view.name),
      relativeError,
      confidence: 1 / (1 + Math.exp(steepness * (cost - midpoint))),
    };
  }
}
