import { headsFor, type Detector } from '../../../detection/detector.ts';
import { selectBoxes, type WantedFaces } from '../../../detection/face-selection.ts';
import { headBox, type Head } from '../../../detection/head.ts';
import type { SearchFocus } from '../../../detection/search-focus.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { angleOf, type Affine } from '../../../shapes/affine.ts';
import { frameInBox } from '../../../shapes/placement.ts';
import { boundingBox, type Box } from '../../../shapes/shape.ts';
import { canSearchEyes, EyeSearch } from './eye-search.ts';
import { searchByHaar } from './haar-search.ts';
import {
  fitInSuppliedBox,
  fitWithRestarts,
  locateAndFit,
  startsFromBox,
  type FoundFace,
} from './initialisation.ts';
import type { SdmPredictor } from './predictor.ts';

export type { FoundFace, WantedFaces };

/** Detects faces and fits each, weighing the detector's score against the fit's confidence. */
export class FaceFinder {
  private readonly detector: Detector;
  private readonly predictor: SdmPredictor;
  private readonly repeats: number;
  private readonly eyes: EyeSearch | undefined;

  constructor(detector: Detector, predictor: SdmPredictor, repeats: number) {
    this.detector = detector;
    this.predictor = predictor;
    this.repeats = repeats;
    this.eyes = canSearchEyes(predictor.model) ? new EyeSearch(predictor, repeats) : undefined;
  }

  /** Largest first. */
  inBoxes(image: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FoundFace[] {
    const { predictor, repeats } = this;
    return selectBoxes(boxes, wanted).map((box) => ({
      box,
      ...fitInSuppliedBox(predictor, image, frameInBox(predictor.model.placements.supplied, box), repeats),
    }));
  }

  /** Largest first. */
  find(image: WarpedImage, wanted: WantedFaces, focus?: SearchFocus): FoundFace[] {
    const { detector, predictor, repeats, eyes } = this;
    if (startsFromBox(predictor.model))
      return searchByHaar(detector.violaJones, predictor, repeats, image, wanted);
    const hasty = new Map<FoundFace, Affine>();
    const fit = (head: Head): FoundFace => {
      const box = headBox(head);
      const start = frameInBox(predictor.model.placements.detected, box, angleOf(head.frame));
      const isWeak = head.score < (predictor.model.settings.start.restartFromScore ?? -Infinity);
      const face = { ...(isWeak ? locateAndFit : fitWithRestarts)(predictor, image, start, repeats), box };
      if (isWeak) hasty.set(face, start);
      return face;
    };
    // Few weak detections are chosen, so those that are can have the restarts that they were spared.
    const finish = (face: FoundFace): FoundFace => {
      const start = hasty.get(face);
      return start ? { ...fitWithRestarts(predictor, image, start, repeats), box: face.box } : face;
    };
    const heads = headsFor(predictor.model.card, detector);
    if (!eyes) return heads.findFitted(image.pyramid, wanted, fit, focus).map(finish);
    // Two dark spots fit as eyes, so such a fit adds nothing to the detector's word.
    const faces = heads.find(image.pyramid, wanted).map(fit);
    const eyesOnly = faces.some((face) => eyes.isPlausible(image, face)) ? [] : eyes.find(image, wanted);
    return eyesOnly.length > 0
      ? eyesOnly.map((found) => ({ ...found, box: boundingBox(found.shape) }))
      : faces;
  }
}
