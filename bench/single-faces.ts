import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import type { Box } from '../src/core/shapes/shape.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { frameSignature } from '../src/core/tracking/video/frame-signature.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { TALKING_HEAD } from '../test/support/fake-camera.ts';
import { defaultModel } from './command.ts';

const PHOTOS = 100;
const FRAMES = 300;

export interface SingleFaces {
  photos: { file: string; box: Box }[];
  /** Each fits some faces from decoded pixels, and says how many. No detector is counted for photos. */
  ways: Record<string, () => number>;
}

export async function singleFaces(faces: string): Promise<SingleFaces> {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const tracker = new Tracker(kernels, loadDetector(kernels), openModel(defaultModel()), {
    wanted: 'largest',
  });
  const folder = join(faces, 'muct', 'jpg');
  const frontal = readdirSync(folder).filter((name) => name.includes('qa-'));
  const photos = await Promise.all(
    frontal.slice(0, PHOTOS).map(async (name) => {
      const file = join(folder, name);
      const image = await readGrey({ path: file });
      return { file, image, box: tracker.track(unwarped(pyramid.load(image)), { boxes: [] })[0]!.box! };
    }),
  );
  const frames = await Promise.all(span(1, FRAMES).map((frame) => readGrey({ path: TALKING_HEAD, frame })));

  const inBoxes = (): number => {
    for (const { image, box } of photos) tracker.track(unwarped(pyramid.load(image)), { boxes: [box] });
    return photos.length;
  };
  const followed = (): number => {
    for (const [i, image] of frames.entries()) {
      const video = { slot: 0, first: i === 0, signature: frameSignature(pyramid.load(image)) };
      tracker.track(unwarped(pyramid), { boxes: [], video });
    }
    return FRAMES;
  };
  return { photos, ways: { 'from a box': inBoxes, 'followed in video': followed } };
}
