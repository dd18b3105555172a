import { LRUCache } from 'lru-cache';
import type { LiveFit, LiveJobs } from '../../contracts/live.ts';
import { InputError } from '../../core/errors.ts';
import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import { AppearanceEstimator } from '../../core/measures/pose/appearance-estimator.ts';
import { LivePose } from '../../core/measures/pose/live-pose.ts';
import { isUntrained, untrainedMessage } from '../../core/models/interface/yaw-range.ts';
import type { GreyImage, Prediction } from '../../core/records/frame.ts';
import { LiveTracker } from '../../core/tracking/live-tracker.ts';
import { frameSignature } from '../../core/tracking/video/frame-signature.ts';
import { namingFaults } from '../../formats/media/media-fault.ts';
import { greyOf } from '../../formats/media/raster.ts';
import { openStill, rasterOf } from '../../formats/media/still.ts';
import type { Handler } from '../job-context.ts';
import { loadDetector, loadHeadModel } from '../models/detector.ts';
import { openModel } from '../models/model-store.ts';
import { loadKernels } from '../resources.ts';

type Stream = (image: GreyImage) => LiveFit<Prediction>;

/** By stream and settings. More than one, for a second window. */
const streams = new LRUCache<string, Stream>({ max: 3 });

function openStream({ model: name, online }: LiveJobs['live']['params']): Stream {
  const model = openModel(name);
  const { card } = model;
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const detector = loadDetector(kernels);
  const tracker = new LiveTracker(kernels, detector, model, online);
  const pose = new LivePose(new AppearanceEstimator(kernels, detector.heads, loadHeadModel().pose));
  return (image) => {
    const fit = tracker.next(unwarped(pyramid.load(image)), frameSignature(image));
    const head = pose.next(pyramid, fit.generic);
    const untrained = head && isUntrained(card, head.pose.yaw);
    return { ...fit, head, warning: untrained ? untrainedMessage(card, head.pose.yaw) : undefined };
  };
}

function decode(jpeg: Uint8Array): Promise<GreyImage> {
  return namingFaults({ path: "The camera's frame" }, async () => {
    const still = await openStill(Buffer.from(jpeg));
    if (still.format !== 'jpeg') throw new InputError('it is not a JPEG');
    return greyOf(await rasterOf(await still.pipeline()));
  });
}

export const live: Handler<'live'> = async (params) => {
  const key = JSON.stringify([params.stream, params.model, params.online]);
  const stream = streams.get(key) ?? openStream(params);
  streams.set(key, stream);
  return stream(await decode(params.jpeg));
};
