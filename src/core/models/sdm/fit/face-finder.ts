import { selectBoxes, type WantedFaces } from '../../../detection/face-selection.ts';
import type { Detector } from '../../../detection/detector.ts';
import { headBox, type Head } from '../../../detection/head.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Cascade } from './cascade.ts';
import { frameInBox } from '../../../shapes/placement.ts';
import { angleOf } from '../../../shapes/affine.ts';
import { boundingBox, type Box } from '../../../shapes/shape.ts';
import { fitWithRestarts, fitInSuppliedBox, startsFromBox } from './initialisation.ts';
import { canSearchEyes, EyeSearch } from './eye-search.ts';
import { searchByHaar } from './haar-search.ts';
import type { FoundFace } from './found-face.ts';

export type { FoundFace, WantedFaces };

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
  inBoxes(image: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FoundFace[] {
    const { cascade, repeats } = this;
    return selectBoxes(boxes, wanted).map((box) => ({
      box,
      ...fitInSuppliedBox(cascade, image, frameInBox(cascade.model.placements.supplied, box), repeats),
    }));
  }

  /** Largest first. */
  find(image: WarpedImage, wanted: WantedFaces): FoundFace[] {
    const { detector, cascade, repeats, eyes } = this;
    if (startsFromBox(cascade.model))
      return searchByHaar(detector.violaJones, cascade, repeats, image, wanted);
    const fit = (head: Head): FoundFace => {
      const box = headBox(head);
      const start = frameInBox(cascade.model.placements.detected, box, angleOf(head.frame));
      return { ...fitWithRestarts(cascade, image, start, repeats), box };
    };
    if (!eyes) return detector.heads.findFitted(image.pyramid, wanted, fit);
    // Two dark spots fit as eyes, so such a fit adds nothing to the detector's word.
    const faces = detector.heads.find(image.pyramid, wanted).map(fit);
    const eyesOnly = faces.some((face) => eyes.isPlausible(image, face)) ? [] : eyes.find(image, wanted);
    return eyesOnly.length > 0
      ? eyesOnly.map((found) => ({ ...found, box: boundingBox(found.shape) }))
      : faces;
  }
}
