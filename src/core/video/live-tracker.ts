import { mapSdms, withPersonal } from '../adaptation/personal.ts';
import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { AnyModel } from '../models/any-model.ts';
import type { Prediction } from '../records/frame.ts';
import { boundingBox, overlap } from '../shapes/shape.ts';
import { Tracker, type TrackerSettings } from '../tracking/tracker.ts';
import type { Glance } from './glance.ts';

/** Two fits of one face overlap at least this much. */
const SAME_FACE = 0.5;

/** Follows one person with the generic model and with the adaptive one. Only the generic one ever searches. */
export class LiveTracker {
  private readonly generic: Tracker;
  private readonly adaptive: Tracker | undefined;
  private first = true;
  private together = false;

  constructor(kernels: Kernels, detector: Detector, model: AnyModel, online: TrackerSettings['online']) {
    const base = mapSdms(model, (sdm) => withPersonal(sdm, undefined));
    this.generic = new Tracker(kernels, detector, base, { wanted: 'largest' });
    if (online || model.card.adaptations.length > 0)
      this.adaptive = new Tracker(kernels, detector, model, { wanted: 'largest', online });
  }

  next(view: View, glance: Glance): { generic?: Prediction; adaptive?: Prediction } {
    const video = { lane: 0, first: this.first, glance };
    const [generic] = this.generic.track(view, { boxes: [], video });
    const box = generic && boundingBox(generic.landmarks.points);
    const adaptive =
      box &&
      this.adaptive?.track(view, {
        boxes: this.together ? [] : [box],
        video: { ...video, first: !this.together },
      })[0];
    this.first = false;
    this.together = !!adaptive && overlap(box, boundingBox(adaptive.landmarks.points)) >= SAME_FACE;
    return { generic, adaptive };
  }
}
