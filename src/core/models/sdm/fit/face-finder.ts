import { headsFor, type Detector } from '../../../detection/detector.ts';
import { selectBoxes, type WantedFaces } from '../../../detection/face-selection.ts';
import { headBox, type Head } from '../../../detection/head.ts';
import type { SearchFocus } from '../../../detection/search-focus.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { angleOf } from '../../../shapes/affine.ts';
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
    const { placements, settings } = predictor.model;
    const isWeak = ({ score }: Head): boolean => score < (settings.start.restartFromScore ?? -Infinity);
    const fitBy = (method: typeof locateAndFit, head: Head): FoundFace => {
      const box = headBox(head);
      return {
        ...method(predictor, image, frameInBox(placements.detected, box, angleOf(head.frame)), repeats),
        box,
      };
    };
    const fit = (head: Head): FoundFace => fitBy(isWeak(head) ? locateAndFit : fitWithRestarts, head);
    const heads = headsFor(predictor.model.card, detector);
    if (!eyes) {
      const chosen = heads.findFitted(image.pyramid, wanted, (head) => ({ ...fit(head), head }), focus);
      // Few weak detections are chosen, so those that are can have the restarts that they were spared.
      return chosen.map(({ head, ...face }) => (isWeak(head) ? fitBy(fitWithRestarts, head) : face));
    }
    // Two dark spots fit as eyes, so such a fit adds nothing to the detector's word.
    const faces = heads.find(image.pyramid, wanted).map(fit);
    const eyesOnly = faces.some((face) => eyes.isPlausible(image, face)) ? [] : eyes.find(image, wanted);
    return eyesOnly.length > 0
      ? eyesOnly.map((found) => ({ ...found, box: boundingBox(found.shape) }))
      : faces;
  }
}
