import { UPRIGHT, type Detection, type Scan, type ViolaJones } from '../detection/viola-jones.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../pose/shape-angles.ts';
import { frameInBox } from '../sdm/placement.ts';
import { compose, similarity } from '../shapes/affine.ts';
import { mirrored } from '../shapes/mean-shape.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, boxSize, sharedArea, type Box, type Shape } from '../shapes/shape.ts';
import type { Wanted } from '../tracking/face-finder.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import { VIEW_NAMES, viewsOf, type AamModel, type NamedView, type ViewName } from './model.ts';
import type { Match } from './search.ts';
import { inMirror, mirroredBox, ViewFitter } from './view-fitter.ts';

interface Search extends Scan {
  /** The views that a detection starts. */
  views: readonly ViewName[];
}

const SEARCHES: Search[] = [
  { ...UPRIGHT, views: VIEW_NAMES },
  { cascade: 'profile', angle: 0, mirrored: false, views: ['left', 'frontal'] },
  { cascade: 'profile', angle: 0, mirrored: true, views: ['frontal', 'right'] },
];
/** Tried only when those find no face. */
const FURTHER_SEARCHES: Search[] = [0.4, -0.4].flatMap((angle) =>
  SEARCHES.map((search) => ({ ...search, angle })),
);

/** Scanning stops at this share of the largest face's size. */
const SMALLEST_WANTED: Record<Wanted, number> = { largest: 0.7, all: 0.25 };
/** All scans but the upright frontal one stop at this share of the shorter side. */
const SMALLEST_SHARE = 0.1;
const SURE = 0.5;
/** If nothing is sure, a face needs this confidence, or so many of the detector's windows. */
const FAIR = { confidence: 0.2, windows: 5 };
/** Other tools' boxes differ from our detector's mostly in size and height. */
const BOX_STARTS = [similarity(1, 0), similarity(1.25, 0, { x: 0, y: -0.15 }), similarity(0.8, 0)];
/** The share of the way from a usual fit's E to a lost one's at which confidence is 0.5. */
const DOUBT = 0.6;
const STEEPNESS = 12;
/** A head that is turned less than this toward a side, in degrees, is not tried with that side's view. */
const TURNING = 12;

interface Candidate extends FittedFace {
  viewIndex: number;
  /** E, where 0 is usual for the view on a face and 1 beside one. */
  misfit: number;
}

interface Runner extends NamedView {
  fitter: ViewFitter;
}

function leastMisfit<Face extends Candidate>(candidates: readonly Face[]): Face {
  return candidates.reduce((best, other) => (other.misfit < best.misfit ? other : best));
}

function isSameFace(a: Candidate, b: Candidate): boolean {
  const [first, second] = [boundingBox(a.shape), boundingBox(b.shape)];
  return sharedArea(first, second) > 0.3 * Math.min(boxSize(first), boxSize(second)) ** 2;
}

/** Starts the views from the frontal and profile detectors, or from the last frame, and keeps the least error. */
export class AamFitter implements FaceFitter {
  private readonly detector: ViolaJones;
  private readonly scheme: Scheme;
  private readonly runners: Runner[];

  constructor(kernels: Kernels, detector: ViolaJones, model: AamModel) {
    this.detector = detector;
    this.scheme = schemeById(model.card.scheme);
    this.runners = viewsOf(model).map((view) => ({ ...view, fitter: new ViewFitter(kernels, view.model) }));
  }

  find(view: View, wanted: Wanted): FittedFace[] {
    const { pyramid } = view;
    const range = { largest: Infinity, smallest: 0 };
    const candidates: (Candidate & Detection)[] = [];
    const run = (search: Search): void => {
      const runners = this.runners.filter(({ name }) => search.views.includes(name));
      for (const detection of this.detector.detect(pyramid, search, range)) {
        const fits = runners.map((runner) => this.fromBox(view, runner, search, detection.box));
        const best = { ...leastMisfit(fits), ...detection };
        candidates.push(best);
        if (best.confidence >= SURE)
          range.smallest = Math.max(range.smallest, SMALLEST_WANTED[wanted] * boxSize(best.box));
      }
      range.smallest = Math.max(range.smallest, SMALLEST_SHARE * Math.min(pyramid.width, pyramid.height));
    };
    const sure = (): Candidate[] => candidates.filter(({ confidence }) => confidence >= SURE);
    SEARCHES.forEach(run);
    if (sure().length === 0) FURTHER_SEARCHES.forEach(run);
    const fair = candidates.filter(
      ({ confidence, windows }) => confidence >= FAIR.confidence || windows >= FAIR.windows,
    );
    const ranked = sure().toSorted((a, b) => a.misfit - b.misfit);
    if (ranked.length === 0 && fair.length > 0) ranked.push(leastMisfit(fair));
    const distinct = ranked.filter((face, i) => !ranked.slice(0, i).some((other) => isSameFace(face, other)));
    return largest(distinct, wanted).map((face) => this.follow(view, face));
  }

  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FittedFace[] {
    return largest(
      boxes.map((box) => ({ box })),
      wanted,
    ).map(({ box }) => {
      const fits = this.runners.flatMap((runner) =>
        BOX_STARTS.map((start) => this.fromBox(view, runner, UPRIGHT, box, start)),
      );
      return this.follow(view, leastMisfit(fits));
    });
  }

  /** The view may change only to a neighbour. */
  follow(
    view: View,
    { shape, box, viewIndex = VIEW_NAMES.indexOf('frontal'), pose }: FittedFace,
  ): FittedFace {
    const isInReach = ({ name }: Runner): boolean => {
      const steps = VIEW_NAMES.indexOf(name) - viewIndex;
      if (Math.abs(steps) !== 1) return steps === 0;
      return name === 'frontal' || !pose || -steps * pose.yaw > TURNING;
    };
    const fits = this.runners.filter(isInReach).map((runner) => {
      const start = this.seenBy(runner, shape);
      return this.candidate(
        runner,
        box,
        runner.fitter.fromShape(runner.mirrored ? inMirror(view) : view, start),
      );
    });
    const { misfit: _, ...face } = leastMisfit(fits);
    return { ...face, pose: poseOfShape(face.shape, this.scheme) };
  }

  private fromBox(view: View, runner: Runner, scan: Scan, box: Box, start = BOX_STARTS[0]!): Candidate {
    const placement = runner.model.placements[scan.cascade];
    const [seen, pose] = runner.mirrored
      ? [inMirror(view), frameInBox(placement, mirroredBox(box), -scan.angle)]
      : [view, frameInBox(placement, box, scan.angle)];
    return this.candidate(runner, box, runner.fitter.fromPose(seen, compose(pose, start)));
  }

  /** Between the image and the runner's view of it, either way. */
  private seenBy(runner: Runner, shape: Shape): Shape {
    return runner.mirrored ? mirrored(shape, this.scheme.mirror!) : shape;
  }

  private candidate(runner: Runner, box: Box, matches: Match[]): Candidate {
    const { shape, error } = matches.at(-1)!;
    const { errors, hidden } = runner.model;
    const misfit = (error - errors.fitted) / (errors.lost - errors.fitted);
    return {
      shape: this.seenBy(runner, shape),
      box,
      hidden: runner.mirrored ? hidden.map((point) => this.scheme.mirror![point]!) : hidden,
      viewIndex: VIEW_NAMES.indexOf(runner.name),
      misfit,
      confidence: 1 / (1 + Math.exp(STEEPNESS * (misfit - DOUBT))),
    };
  }
}

function largest<Face extends { box: Box }>(faces: Face[], wanted: Wanted): Face[] {
  return faces
    .toSorted((a, b) => boxSize(b.box) - boxSize(a.box))
    .slice(0, wanted === 'largest' ? 1 : undefined);
}
