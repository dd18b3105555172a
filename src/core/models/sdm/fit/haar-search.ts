import { MIN_RELATIVE_SIZE, selectFaces, type WantedFaces } from '../../../detection/face-selection.ts';
import { UPRIGHT, type HaarScan, type ViolaJones } from '../../../detection/viola-jones.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { compose, similarity, type Affine } from '../../../shapes/affine.ts';
import { frameInBox } from '../../../shapes/placement.ts';
import { boxCentre, boxSize } from '../../../shapes/shape.ts';
import { locateAndFit, type FoundFace } from './initialisation.ts';
import type { SdmPredictor } from './predictor.ts';

/** This many windows are a face whatever the confidence, which is low on faces unlike the training set. */
const CONFIDENT_WINDOWS = 8;
/** This many are accepted if the box is large and nothing better is found. */
const MIN_WINDOWS = 3;
const MIN_CONFIDENCE = 0.5;
/** A nose or a fold may pass a few windows, so fewer than `MIN_WINDOWS` need this confidence. */
const MIN_CONFIDENCE_FEW_WINDOWS = 0.7;
/** Any texture holds a few small windows that pass by chance. Small is below this share of the shorter side. */
const SMALL_SHARE = 0.3;
/** A profile's features lie this far from its box's centre, in face units, toward where it looks. */
const PROFILE_SHIFT = 0.25;

/** The fallback scans stop at this share of the shorter side. Finer ones cost most, and find mostly texture. */
const FALLBACK_MIN_SHARE = 0.1;

/** Tried only when the upright frontal scan finds nothing. */
const FALLBACK_SCANS: HaarScan[] = [
  { cascade: 'frontal', angle: 0.5, mirrored: false },
  { cascade: 'frontal', angle: -0.5, mirrored: false },
  { cascade: 'profile', angle: 0, mirrored: false },
  { cascade: 'profile', angle: 0, mirrored: true },
];

interface Candidate {
  face: FoundFace;
  frame: Affine;
  score: number;
}

/** Starts from Viola-Jones boxes, as in the thesis, and keeps those with many windows or a confident fit. */
export function searchByHaar(
  detector: ViolaJones,
  predictor: SdmPredictor,
  repeats: number,
  image: WarpedImage,
  wanted: WantedFaces,
): FoundFace[] {
  const side = Math.min(image.pyramid.width, image.pyramid.height);
  const range = { largest: Infinity, smallest: 0 };
  const confident: Candidate[] = [];
  let weak: { face: FoundFace; windows: number } | undefined;
  const search = (scan: HaarScan): void => {
    const shift = scan.cascade === 'profile' ? (scan.mirrored ? PROFILE_SHIFT : -PROFILE_SHIFT) : 0;
    for (const { box, windows } of detector.detect(image.pyramid, scan, range)) {
      const frame = frameInBox(predictor.model.placements.detected, box, scan.angle);
      const face = {
        ...locateAndFit(predictor, image, compose(frame, similarity(1, 0, { x: shift, y: 0 })), repeats),
        box,
      };
      const needed = windows < MIN_WINDOWS ? MIN_CONFIDENCE_FEW_WINDOWS : MIN_CONFIDENCE;
      if (windows >= CONFIDENT_WINDOWS || face.confidence >= needed) {
        confident.push({ face, frame: similarity(boxSize(box), 0, boxCentre(box)), score: face.confidence });
        range.smallest = Math.max(range.smallest, MIN_RELATIVE_SIZE[wanted] * boxSize(box));
      } else if (
        windows >= MIN_WINDOWS &&
        windows > (weak?.windows ?? 0) &&
        boxSize(box) >= SMALL_SHARE * side
      )
        weak = { face, windows };
    }
  };
  search(UPRIGHT);
  range.smallest = FALLBACK_MIN_SHARE * side;
  if (confident.length === 0) FALLBACK_SCANS.forEach(search);
  if (confident.length === 0) return weak ? [weak.face] : [];
  return selectFaces(confident, wanted).map(({ face }) => face);
}
