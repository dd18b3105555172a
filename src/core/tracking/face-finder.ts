import type { Detector } from '../detection/detector.ts';
import { UPRIGHT, type Detection, type Scan, type ViolaJones } from '../detection/viola-jones.ts';
import type { View } from '../features/face-features.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import { frameInBox } from '../sdm/placement.ts';
import { compose, scaleOf, similarity, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { boundingBox, boxSize, distance, type Box } from '../shapes/shape.ts';
import { align, alignInSuppliedBox, settle } from './aligner.ts';
import { canSearchEyes, EyeSearch } from './eye-search.ts';

export interface FoundFace extends JudgedFit {
  box: Box;
}

export type Wanted = 'largest' | 'all';

/** Scanning stops at this share of the largest face's size. */
const SMALLEST_WANTED: Record<Wanted, number> = { largest: 0.8, all: 0.25 };
/** So many windows make a face, whatever the judge thinks: it is harsh on faces unlike its training set. */
const SURE_WINDOWS = 8;
/** So many make a whole face, unless it is small, if nothing better is found. */
const FAIR_WINDOWS = 3;
const SURE_CONFIDENCE = 0.5;
/** With fewer than `FAIR_WINDOWS`, as a nose or a fold may have. */
const SURE_CONFIDENCE_ALONE = 0.7;
/** Any texture holds a few small windows that pass by chance. Small is below this share of the shorter side. */
const SMALL_SHARE = 0.3;
/** A profile's features lie this far from its box's centre, in face units, toward where it looks. */
const PROFILE_SHIFT = 0.25;

/** The further scans stop at this share of the shorter side: finer ones cost most, and find mostly texture. */
const FURTHER_SHARE = 0.1;

/** Tried only when the upright frontal scan finds nothing. */
const FURTHER_SCANS: Scan[] = [
  { cascade: 'frontal', angle: 0.5, mirrored: false },
  { cascade: 'frontal', angle: -0.5, mirrored: false },
  { cascade: 'profile', angle: 0, mirrored: false },
  { cascade: 'profile', angle: 0, mirrored: true },
];

interface Candidate extends FoundFace {
  windows: number;
  /** Where the fit ended. */
  pose: Affine;
}

/** Detects faces, fits each, and keeps those that the detector or the judge is sure of. */
export class FaceFinder {
  private readonly detector: ViolaJones;
  private readonly cascade: Cascade;
  private readonly repeats: number;
  private readonly eyes: EyeSearch | undefined;

  constructor(detector: Detector | ViolaJones, cascade: Cascade, repeats: number) {
    this.detector = 'violaJones' in detector ? detector.violaJones : detector;
    this.cascade = cascade;
    this.repeats = repeats;
    this.eyes = canSearchEyes(cascade.model) ? new EyeSearch(cascade, repeats) : undefined;
  }

  /** Largest first. */
  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FoundFace[] {
    const { cascade, repeats } = this;
    return boxes
      .toSorted((a, b) => boxSize(b) - boxSize(a))
      .slice(0, wanted === 'largest' ? 1 : undefined)
      .map((box) => ({
        box,
        ...alignInSuppliedBox(cascade, view, frameInBox(cascade.model.placements.supplied, box), repeats),
      }));
  }

  /** Largest first. */
  find(view: View, wanted: Wanted): FoundFace[] {
    const range = { largest: Infinity, smallest: 0 };
    const sure: Candidate[] = [];
    const doubtful: Candidate[] = [];
    const search = (scan: Scan): void => {
      for (const detection of this.detector.detect(view.pyramid, scan, range)) {
        const candidate = this.examine(view, scan, detection);
        if (candidate.windows >= SURE_WINDOWS || this.convinces(view, candidate)) {
          sure.push(candidate);
          range.smallest = Math.max(range.smallest, SMALLEST_WANTED[wanted] * boxSize(candidate.box));
        } else if (candidate.windows >= FAIR_WINDOWS && !isSmall(view, candidate) && !this.eyes)
          doubtful.push(candidate);
      }
    };
    search(UPRIGHT);
    if (!sure.some(({ confidence }) => confidence >= SURE_CONFIDENCE)) sure.push(...this.eyesAlone(view));
    range.smallest = FURTHER_SHARE * Math.min(view.pyramid.width, view.pyramid.height);
    if (sure.length === 0) FURTHER_SCANS.forEach(search);
    const faces =
      sure.length > 0 ? distinct(sure) : doubtful.toSorted((a, b) => b.windows - a.windows).slice(0, 1);
    return faces
      .toSorted((a, b) => scaleOf(b.pose) - scaleOf(a.pose))
      .slice(0, wanted === 'largest' ? 1 : undefined);
  }

  /** Whether the fit makes up for a weak detection. Eyes alone are weaker evidence than a whole face. */
  private convinces(view: View, face: Candidate): boolean {
    if (!this.eyes)
      return face.confidence >= (face.windows < FAIR_WINDOWS ? SURE_CONFIDENCE_ALONE : SURE_CONFIDENCE);
    return !isSmall(view, face) && this.eyes.recognises(view, face);
  }

  private eyesAlone(view: View): Candidate[] {
    return (this.eyes?.find(view) ?? []).map((fit) => ({
      ...fit,
      box: boundingBox(fit.shape),
      windows: 0,
      pose: fitSimilarity(this.cascade.model.meanShape, fit.shape),
    }));
  }

  private examine(view: View, scan: Scan, { box, windows }: Detection): Candidate {
    const { cascade, repeats } = this;
    const shift = scan.cascade === 'profile' ? (scan.mirrored ? PROFILE_SHIFT : -PROFILE_SHIFT) : 0;
    const start = compose(
      frameInBox(cascade.model.placements.detected, box, scan.angle),
      similarity(1, 0, { x: shift, y: 0 }),
    );
    const fit = (windows >= FAIR_WINDOWS ? align : settle)(cascade, view, start, repeats);
    return { ...fit, box, windows, pose: fitSimilarity(cascade.model.meanShape, fit.shape) };
  }
}

function isSmall({ pyramid }: View, { box }: FoundFace): boolean {
  return boxSize(box) < SMALL_SHARE * Math.min(pyramid.width, pyramid.height);
}

/** Of several fits to one face, the most confident. */
function distinct(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const candidate of candidates.toSorted((a, b) => b.confidence - a.confidence)) {
    const isSame = ({ pose }: Candidate): boolean =>
      distance(pose, candidate.pose) < 0.7 * Math.max(scaleOf(pose), scaleOf(candidate.pose));
    if (!kept.some(isSame)) kept.push(candidate);
  }
  return kept;
}
