import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Estimator, MeasuredFace } from '../../core/measures/interface/measured-face.ts';
import type { Personal } from '../../core/models/interface/adaptation.ts';
import type { Model } from '../../core/models/interface/model.ts';
import type { Face, Luma } from '../../core/records/frame.ts';
import { boundingBox } from '../../core/shapes/shape.ts';
import {
  Tracker,
  type FrameContext,
  type TrackedFace,
  type TrackerSettings,
} from '../../core/tracking/tracker.ts';
import { frameSignature } from '../../core/tracking/video/frame-signature.ts';
import type { ShotPosition } from '../../core/tracking/video/shot-segmenter.ts';
import { loadDetector } from '../models/detector.ts';
import { estimators } from '../models/estimators.ts';
import { FaceMeasurer } from '../models/face-measurer.ts';
import { loadKernels } from '../resources.ts';

export interface TrackerSpec {
  model: Model;
  settings: TrackerSettings & { measures?: string[] };
  /** A measure that finds its own faces. The tracker says who they are, and gives it their landmarks. */
  estimate?: MeasureOptions;
}

export interface TrackingOutput {
  /** For each tracker. */
  faces: TrackedFace[][];
  estimated?: MeasuredFace[];
}

export interface TrackingInput extends Omit<FrameContext, 'video'> {
  image: Luma;
  place: ShotPosition;
  /** Whether it is a video file's frame. A measure takes numbered images one by one. */
  inVideo?: boolean;
  /** Faces that are known already, and are not tracked. */
  given?: Face<'image'>[];
}

function asTracked({ landmarks, ...face }: Face<'image'>, rank: number): TrackedFace[] {
  if (!landmarks) return [];
  const { id = rank, box = boundingBox(landmarks.points), confidence = 1 } = face;
  return [{ id, landmarks, box, confidence }];
}

export class TrackingWork {
  private tracking!: {
    pyramid: Pyramid;
    trackers: Tracker[];
    measurer?: FaceMeasurer;
    estimatorIn?: (slot: number) => Estimator;
  };

  loadTrackers(specs: TrackerSpec[]): void {
    const kernels = loadKernels();
    const detector = loadDetector(kernels);
    const trackers = specs.map(({ model, settings }) => new Tracker(kernels, detector, model, settings));
    const {
      settings: { measures },
      estimate,
    } = specs[0]!;
    const slots: Estimator[] = [];
    this.tracking = {
      pyramid: new Pyramid(kernels),
      trackers,
      measurer: measures && new FaceMeasurer(kernels, measures),
      estimatorIn: estimate && ((slot) => (slots[slot] ??= estimators[estimate.measure]!(kernels, estimate))),
    };
  }

  track(inputs: TrackingInput[], slot: number): TrackingOutput[] {
    const { pyramid, trackers, measurer, estimatorIn } = this.tracking;
    return inputs.map(({ image, place, inVideo, given, ...context }) => {
      const loaded = unwarped(pyramid.load(image));
      const video =
        place === 'photo'
          ? undefined
          : { slot, first: place === 'first', later: place === 'later', signature: frameSignature(pyramid) };
      // Frees the pixels now. Left to the collector, they cost as much as fitting a face.
      (image.pixels.buffer as ArrayBuffer).transfer(0);
      const faces = trackers.map((tracker) => {
        const known = given?.flatMap(asTracked);
        if (known) tracker.recall(loaded, { ...context, video }, known);
        return known ?? tracker.track(loaded, { ...context, video });
      });
      if (measurer) for (const face of faces[0]!) face.values = measurer.measure(loaded, face);
      // No run or file keeps them.
      for (const face of faces.flat()) face.whole = undefined;
      return {
        faces,
        estimated: estimatorIn?.(slot)(pyramid, Boolean(inVideo) && place === 'next', faces[0]),
      };
    });
  }

  /** What the first tracker has learnt while tracking. */
  personal(): Personal {
    return this.tracking.trackers[0]!.adapter!.personal();
  }
}
