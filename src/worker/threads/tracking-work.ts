import { plainView } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { AnyModel } from '../../core/models/any-model.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import type { StageData } from '../../core/sdm/model.ts';
import { Tracker, type Shot, type TrackedFace, type TrackerSettings } from '../../core/tracking/tracker.ts';
import type { Place } from '../../core/video/continuity.ts';
import { glanceAt } from '../../core/video/glance.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export interface TrackerSpec {
  model: AnyModel;
  settings: TrackerSettings;
}

export interface Exposure extends Omit<Shot, 'video'> {
  image: GreyImage;
  place: Place;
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
  track(exposures: Exposure[], lane: number): TrackedFace[][][] {
    const { pyramid, trackers } = this.tracking;
    return exposures.map(({ image, place, ...shot }) => {
      const video =
        place === 'photo' ? undefined : { lane, first: place === 'first', glance: glanceAt(image) };
      const view = plainView(pyramid.load(image));
      // Frees the pixels now. Left to the collector, they cost as much as fitting a face.
      (image.pixels.buffer as ArrayBuffer).transfer(0);
      return trackers.map((tracker) => tracker.track(view, { ...shot, video }));
    });
  }

  adaptedStages(): StageData[] {
    return this.tracking.trackers[0]!.stages;
  }
}
