import type { Detector } from '../detection/detector.ts';
import type { WarpedImage } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Model } from '../models/interface/model.ts';
import { withPersonal } from '../models/registry.ts';
import type { Prediction } from '../records/frame.ts';
import { boundingBox, intersectionOverUnion } from '../shapes/shape.ts';
import { Tracker, type TrackerSettings } from './tracker.ts';
import type { FrameSignature } from './video/frame-signature.ts';

/** Two fits of one face overlap at least this much. */
const SAME_FACE_OVERLAP = 0.5;

/** Follows one person with the generic model and with the adaptive one. Only the generic one ever searches. */
export class LiveTracker {
  private readonly generic: Tracker;
  private readonly adaptive: Tracker | undefined;
  private first = true;
  private onSameFace = false;
  private personId: number | undefined;

  constructor(kernels: Kernels, detector: Detector, model: Model, online: TrackerSettings['online']) {
    this.generic = new Tracker(kernels, detector, withPersonal(model), { wanted: 'largest', anybody: true });
    if (online || model.card.adaptations.length > 0)
      this.adaptive = new Tracker(kernels, detector, model, { wanted: 'largest', online });
  }

  next(image: WarpedImage, signature: FrameSignature): { generic?: Prediction; adaptive?: Prediction } {
    const video = { slot: 0, first: this.first, signature };
    const [generic] = this.generic.track(image, { boxes: [], video });
    if (generic && generic.id !== this.personId) [this.personId, this.onSameFace] = [generic.id, false];
    const box = generic && boundingBox(generic.landmarks.points);
    const adaptive =
      box &&
      this.adaptive?.track(image, {
        boxes: this.onSameFace ? [] : [boundingBox((generic.whole ?? generic.landmarks).points)],
        // What was learnt of one person is forgotten when another comes.
        subject: String(generic.id),
        video: { ...video, first: !this.onSameFace },
      })[0];
    this.first = false;
    this.onSameFace =
      !!adaptive && intersectionOverUnion(box, boundingBox(adaptive.landmarks.points)) >= SAME_FACE_OVERLAP;
    return { generic, adaptive };
  }
}
