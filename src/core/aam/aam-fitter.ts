import { chooseFaces, SMALLEST_WANTED, wantedBoxes, type Wanted } from '../detection/choice.ts';
import type { Detector } from '../detection/detector.ts';
import { headBox } from '../detection/head.ts';
import { UPRIGHT, type Scan } from '../detection/viola-jones.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../pose/shape-angles.ts';
import { frameInBox } from '../sdm/placement.ts';
import { angleOf, compose, IDENTITY, scaleOf, similarity, type Affine } from '../shapes/affine.ts';
import { mirrored } from '../shapes/mean-shape.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, boxCentre, type Box, type Shape } from '../shapes/shape.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import { VIEW_NAMES, viewsOf, type AamModel, type NamedView, type ViewName } from './model.ts';
import type { Match } from './search.ts';
import { inMirror, mirroredBox, ViewFitter } from './view-fitter.ts';

/** Each scan, and the views that its detections start. */
const SEARCHES: [Scan, readonly ViewName[]][] = [
  [UPRIGHT, VIEW_NAMES],
  [{ cascade: 'profile', angle: 0, mirrored: false }, ['left', 'frontal']],
  [{ cascade: 'profile', angle: 0, mirrored: true }, ['frontal', 'right']],
];
/** The profile scans stop at this share of the shorter side. */
const SMALLEST_SHARE = 0.1;
/** A detection is a face if its misfit is below `alone`, plus `forWindows` times the log of its windows. */
const ALLOWED_MISFIT = { alone: 0.1, forWindows: 0.22 };
/** Other boxes differ from the Viola-Jones detector's mostly in size and height. */
const BOX_STARTS = [IDENTITY, similarity(1.25, 0, { x: 0, y: -0.15 }), similarity(0.8, 0)];
/** The misfit at which confidence is 0.5. */
const DOUBT = 0.5;
const STEEPNESS = 10;
/** The model can draw a wall or a door frame well, but only with extreme parameters. */
const RARITY_WEIGHT = 0.7;
/** A head that is turned less than this toward a side, in degrees, is not tried with that side's view. */
const TURNING = 20;
const FRONTAL = VIEW_NAMES.indexOf('frontal');

interface Candidate extends FittedFace {
  /** E, where 0 is usual for the view on a face and 1 beside one, so that the views' errors compare. */
  misfit: number;
}

interface Runner extends NamedView {
  fitter: ViewFitter;
}

function leastMisfit(candidates: readonly Candidate[]): Candidate {
  return candidates.reduce((best, other) => (other.misfit < best.misfit ? other : best));
}

function frameOf({ shape }: FittedFace): Affine {
  const box = boundingBox(shape);
  return similarity(Math.max(box.width, box.height), 0, boxCentre(box));
}

/** Starts the views from the frontal and profile detectors, or from the last frame, and keeps the least error. */
export class AamFitter implements FaceFitter {
  private readonly detector: Detector;
  private readonly scheme: Scheme;
  private readonly runners: Runner[];

  constructor(kernels: Kernels, detector: Detector, model: AamModel) {
    this.detector = detector;
    this.scheme = schemeById(model.card.scheme);
    this.runners = viewsOf(model).map((view) => ({ ...view, fitter: new ViewFitter(kernels, view.model) }));
  }

  /** The head finder is asked only if Viola-Jones finds nothing, as with a tilted or half-covered face. */
  find(view: View, wanted: Wanted): FittedFace[] {
    const detected = this.detect(view, wanted);
    if (detected.length > 0) return detected.map((face) => this.follow(view, face));
    return this.detector.heads
      .find(view.pyramid, wanted)
      .map((head) => this.inBox(view, headBox(head), angleOf(head.frame)));
  }

  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FittedFace[] {
    return wantedBoxes(boxes, wanted).map((box) => this.inBox(view, box, 0));
  }

  /** The view may change only to a neighbour. */
  follow(view: View, { shape, box, viewIndex = FRONTAL, pose }: FittedFace): FittedFace {
    const isInReach = ({ name }: Runner): boolean => {
      const steps = VIEW_NAMES.indexOf(name) - viewIndex;
      if (Math.abs(steps) !== 1) return steps === 0;
      return name === 'frontal' || !pose || -steps * pose.yaw > TURNING;
    };
    const fits = this.runners.filter(isInReach).map((runner) => {
      const seen = runner.mirrored ? inMirror(view) : view;
      return this.candidate(runner, box, runner.fitter.fromShape(seen, this.seenBy(runner, shape)));
    });
    const { misfit: _, ...face } = leastMisfit(fits);
    return { ...face, pose: poseOfShape(face.shape, this.scheme) };
  }

  private detect(view: View, wanted: Wanted): FittedFace[] {
    const { pyramid } = view;
    const range = { largest: Infinity, smallest: 0 };
    const found: { face: FittedFace; frame: Affine; score: number }[] = [];
    for (const [scan, names] of SEARCHES) {
      const runners = this.runners.filter(({ name }) => names.includes(name));
      for (const { box, windows } of this.detector.violaJones.detect(pyramid, scan, range)) {
        const face = leastMisfit(runners.map((runner) => this.fromBox(view, runner, scan, box)));
        if (!(face.misfit < ALLOWED_MISFIT.alone + ALLOWED_MISFIT.forWindows * Math.log(windows))) continue;
        const frame = frameOf(face);
        found.push({ face, frame, score: -face.misfit });
        range.smallest = Math.max(range.smallest, SMALLEST_WANTED[wanted] * scaleOf(frame));
      }
      range.smallest = Math.max(range.smallest, SMALLEST_SHARE * Math.min(pyramid.width, pyramid.height));
    }
    return chooseFaces(found, wanted).map(({ face }) => face);
  }

  private inBox(view: View, box: Box, angle: number): FittedFace {
    const fits = this.runners.flatMap((runner) =>
      BOX_STARTS.map((start) => this.fromBox(view, runner, { ...UPRIGHT, angle }, box, start)),
    );
    return this.follow(view, leastMisfit(fits));
  }

  private fromBox(view: View, runner: Runner, scan: Scan, box: Box, start = IDENTITY): Candidate {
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
    const { shape, error, rarity } = matches.at(-1)!;
    const { errors, hidden } = runner.model;
    const misfit = (error - errors.fitted) / (errors.lost - errors.fitted);
    return {
      shape: this.seenBy(runner, shape),
      box,
      hidden: runner.mirrored ? hidden.map((point) => this.scheme.mirror![point]!) : hidden,
      viewIndex: VIEW_NAMES.indexOf(runner.name),
      misfit,
      confidence: 1 / (1 + Math.exp(STEEPNESS * (misfit + RARITY_WEIGHT * (rarity - 1) - DOUBT))),
    };
  }
}
