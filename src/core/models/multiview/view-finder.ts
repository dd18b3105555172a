import { selectBoxes, type WantedFaces } from '../../detection/face-selection.ts';
import type { Detector } from '../../detection/detector.ts';
import { headBox } from '../../detection/head.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import { angleOf } from '../../shapes/affine.ts';
import type { Box } from '../../shapes/shape.ts';
import type { Boxed, ViewSelector, ViewFit } from './view-selector.ts';

export interface FoundView extends ViewFit {
  box: Box;
}

/** Finds faces from profile to profile, and fits each in its own view. */
export class ViewFinder {
  private readonly detector: Detector;
  private readonly chooser: ViewSelector;

  constructor(detector: Detector, chooser: ViewSelector) {
    this.detector = detector;
    this.chooser = chooser;
  }

  /** Largest first. */
  find(view: WarpedImage, wanted: WantedFaces): FoundView[] {
    return this.detector.heads.findFitted(view.pyramid, wanted, (head) =>
      this.fit(view, { box: headBox(head), kind: 'detected', yaw: head.yaw, angle: angleOf(head.frame) }),
    );
  }

  /** Largest first. */
  inBoxes(view: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FoundView[] {
    return selectBoxes(boxes, wanted).map((box) => this.fit(view, { box, kind: 'supplied' }));
  }

  private fit(view: WarpedImage, boxed: Boxed): FoundView {
    return { ...this.chooser.inBox(view, boxed), box: boxed.box };
  }
}
