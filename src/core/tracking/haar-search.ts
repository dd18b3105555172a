import { chooseFaces, SMALLEST_WANTED, type Wanted } from '../detection/choice.ts';
import { UPRIGHT, type Scan, type ViolaJones } from '../detection/viola-jones.ts';
import type { View } from '../features/face-features.ts';
import type { Cascade } from '../sdm/cascade.ts';
import { frameInBox } from '../sdm/placement.ts';
import { compose, similarity, type Affine } from '../shapes/affine.ts';
import { boxCentre, boxSize } from '../shapes/shape.ts';
import { settle } from './aligner.ts';
import type { FoundFace } from './found-face.ts';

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

interface Candidate {
  face: FoundFace;
  frame: Affine;
  score: number;
}

/** The thesis's start: Viola-Jones boxes, of which those are kept that the detector or the judge is sure of. */
export function searchByHaar(
  detector: ViolaJones,
  cascade: Cascade,
  repeats: number,
  view: View,
  wanted: Wanted,
): FoundFace[] {
  const side = Math.min(view.pyramid.width, view.pyramid.height);
  const range = { largest: Infinity, smallest: 0 };
  const sure: Candidate[] = [];
  let fair: { face: FoundFace; windows: number } | undefined;
  const search = (scan: Scan): void => {
    const shift = scan.cascade === 'profile' ? (scan.mirrored ? PROFILE_SHIFT : -PROFILE_SHIFT) : 0;
    for (const { box, windows } of detector.detect(view.pyramid, scan, range)) {
      const frame = frameInBox(cascade.model.placements.detected, box, scan.angle);
      const face = {
        ...settle(cascade, view, compose(frame, similarity(1, 0, { x: shift, y: 0 })), repeats),
        box,
      };
      const needed = windows < FAIR_WINDOWS ? SURE_CONFIDENCE_ALONE : SURE_CONFIDENCE;
      if (windows >= SURE_WINDOWS || face.confidence >= needed) {
        sure.push({ face, frame: similarity(boxSize(box), 0, boxCentre(box)), score: face.confidence });
        range.smallest = Math.max(range.smallest, SMALLEST_WANTED[wanted] * boxSize(box));
      } else if (
        windows >= FAIR_WINDOWS &&
        windows > (fair?.windows ?? 0) &&
        boxSize(box) >= SMALL_SHARE * side
      )
        fair = { face, windows };
    }
  };
  search(UPRIGHT);
  range.smallest = FURTHER_SHARE * side;
  if (sure.length === 0) FURTHER_SCANS.forEach(search);
  if (sure.length === 0) return fair ? [fair.face] : [];
  return chooseFaces(sure, wanted).map(({ face }) => face);
}
