import { wantedBoxes, type Wanted } from '../detection/choice.ts';
import type { Detector } from '../detection/detector.ts';
import { headBox, type Head } from '../detection/head.ts';
import type { View } from '../features/face-features.ts';
import type { Cascade } from '../sdm/cascade.ts';
import { frameInBox } from '../sdm/placement.ts';
import { angleOf } from '../shapes/affine.ts';
import { boundingBox, type Box } from '../shapes/shape.ts';
import { align, alignInSuppliedBox, startsFromBox } from './aligner.ts';
import { canSearchEyes, EyeSearch } from './eye-search.ts';
import { searchByHaar } from './haar-search.ts';
import type { FoundFace } from './found-face.ts';

export type { FoundFace, Wanted };

/** Detects faces and fits each, weighing the detector's opinion with the judge's. */
export class FaceFinder {
  private readonly detector: Detector;
  private readonly cascade: Cascade;
  private readonly repeats: number;
  private readonly eyes: EyeSearch | undefined;

  constructor(detector: Detector, cascade: Cascade, repeats: number) {
    this.detector = detector;
    this.cascade = cascade;
    this.repeats = repeats;
    this.eyes = canSearchEyes(cascade.model) ? new EyeSearch(cascade, repeats) : undefined;
  }

  /** Largest first. */
  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FoundFace[] {
    const { cascade, repeats } = this;
    return wantedBoxes(boxes, wanted).map((box) => ({
      box,
      ...alignInSuppliedBox(cascade, view, frameInBox(cascade.model.placements.supplied, box), repeats),
    }));
  }

  /** Largest first. */
  find(view: View, wanted: Wanted): FoundFace[] {
    const { detector, cascade, repeats, eyes } = this;
    if (startsFromBox(cascade.model))
      return searchByHaar(detector.violaJones, cascade, repeats, view, wanted);
    const fit = (head: Head): FoundFace => {
      const box = headBox(head);
      const start = frameInBox(cascade.model.placements.detected, box, angleOf(head.frame));
      return { ...align(cascade, view, start, repeats), box };
    };
    if (!eyes) return detector.heads.findFitted(view.pyramid, wanted, fit);
    // Two dark spots fit as eyes, so such a fit adds nothing to the detector's word.
    const faces = detector.heads.find(view.pyramid, wanted).map(fit);
    const alone = faces.some((face) => eyes.recognises(view, face)) ? [] : eyes.find(view, wanted);
    return alone.length > 0 ? alone.map((found) => ({ ...found, box: boundingBox(found.shape) })) : faces;
  }
}
