import { wantedBoxes, type Wanted } from '../detection/choice.ts';
import type { Detector } from '../detection/detector.ts';
import { headBox } from '../detection/head.ts';
import type { View } from '../features/face-features.ts';
import { angleOf } from '../shapes/affine.ts';
import type { Box } from '../shapes/shape.ts';
import type { Boxed, ViewChooser, ViewFit } from './view-chooser.ts';

export interface FoundView extends ViewFit {
  box: Box;
}

/** Finds faces from profile to profile, and fits each in its own view. */
export class ViewFinder {
  private readonly detector: Detector;
  private readonly chooser: ViewChooser;

  constructor(detector: Detector, chooser: ViewChooser) {
    this.detector = detector;
    this.chooser = chooser;
  }

  /** Largest first. */
  find(view: View, wanted: Wanted): FoundView[] {
    return this.detector.heads.findFitted(view.pyramid, wanted, (head) =>
      this.fit(view, { box: headBox(head), kind: 'detected', yaw: head.yaw, angle: angleOf(head.frame) }),
    );
  }

  /** Largest first. */
  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FoundView[] {
    return wantedBoxes(boxes, wanted).map((box) => this.fit(view, { box, kind: 'supplied' }));
  }

  private fit(view: View, boxed: Boxed): FoundView {
    return { ...this.chooser.inBox(view, boxed), box: boxed.box };
  }
}
