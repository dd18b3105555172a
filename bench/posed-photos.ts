import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import type { HeadModel } from '../src/core/detection/head.ts';
import { HeadDetector } from '../src/core/detection/head-detector.ts';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { AppearanceEstimator } from '../src/core/measures/pose/appearance-estimator.ts';
import { measurePose } from '../src/core/measures/pose/estimator.ts';
import type { GreyImage, HeadPose } from '../src/core/records/frame.ts';
import type { Box } from '../src/core/shapes/shape.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';

/** Gives a function that says what `pose` would for a photo, if it had these head networks. */
export function photoPoser(model: HeadModel): (image: GreyImage) => { pose: HeadPose; box: Box } | undefined {
  const kernels = loadKernels();
  const [pyramid, heads] = [new Pyramid(kernels), new HeadDetector(kernels, model)];
  const detector = { ...loadDetector(kernels), heads };
  const tracker = new Tracker(kernels, detector, openModel(DEFAULT_MODEL), { wanted: 'largest' });
  const estimate = measurePose(new AppearanceEstimator(kernels, heads, model.pose), 'largest');
  return (image) => {
    const [face] = estimate(pyramid.load(image), false, tracker.track(unwarped(pyramid), { boxes: [] }));
    return face && { pose: face.values as unknown as HeadPose, box: face.box };
  };
}
