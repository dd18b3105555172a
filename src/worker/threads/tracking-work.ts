import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Personal } from '../../core/models/interface/adaptation.ts';
import type { Model } from '../../core/models/interface/model.ts';
import type { Luma } from '../../core/records/frame.ts';
import {
  Tracker,
  type FrameContext,
  type TrackedFace,
  type TrackerSettings,
} from '../../core/tracking/tracker.ts';
import { frameSignature } from '../../core/tracking/video/frame-signature.ts';
import type { ShotPosition } from '../../core/tracking/video/shot-segmenter.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export interface TrackerSpec {
  model: Model;
  settings: TrackerSettings;
}

export interface TrackingInput extends Omit<FrameContext, 'video'> {
  image: Luma;
  place: ShotPosition;
}

export class TrackingWork {
  private tracking!: { pyramid: Pyramid; trackers: Tracker[] };

  loadTrackers(specs: TrackerSpec[]): void {
    const kernels = loadKernels();
    const detector = loadDetector(kernels);
    const trackers = specs.map(({ model, settings }) => new Tracker(kernels, detector, model, settings));
    this.tracking = { pyramid: new Pyramid(kernels), trackers };
  }

  /** For each picture, each tracker's faces. */
  track(inputs: TrackingInput[], slot: number): TrackedFace[][][] {
    const { pyramid, trackers } = this.tracking;
    return inputs.map(({ image, place, ...context }) => {
      const loaded = unwarped(pyramid.load(image));
      const video =
        place === 'photo'
          ? undefined
          : { slot, first: place === 'first', signature: frameSignature(pyramid) };
      // Frees the pixels now. Left to the collector, they cost as much as fitting a face.
      (image.pixels.buffer as ArrayBuffer).transfer(0);
      return trackers.map((tracker) => tracker.track(loaded, { ...context, video }));
    });
  }

  /** What the first tracker has learnt while tracking. */
  personal(): Personal {
    return this.tracking.trackers[0]!.adapter!.personal();
  }
}
