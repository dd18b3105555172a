import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { Random } from '../src/core/random.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { boundingBox } from '../src/core/shapes/shape.ts';
import { animateClip } from '../src/core/synthesis/portraits/animation.ts';
import { PortraitRenderer } from '../src/core/synthesis/portraits/portrait-renderer.ts';
import { SubjectGenerator } from '../src/core/synthesis/portraits/subject-generator.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { greyOf } from '../src/formats/media/raster.ts';
import { readPortraitModel } from '../src/formats/model/portrait-file.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels, resourcePath } from '../src/worker/resources.ts';
import { nmeOf } from './nme.ts';
import { atMost, type BenchRow } from './row.ts';

const CLIPS = 10;
const FRAMES = 1000;
const SIZE = 192;

/** One subject's generated clips, tracked by the generic model and by `auto` that is never reset. */
export async function* benchDrift(): AsyncGenerator<BenchRow> {
  const portraits = readPortraitModel(resourcePath('sample', 'portraits.model'));
  const subject = new SubjectGenerator(portraits, 1).subject(0);
  const renderer = new PortraitRenderer(portraits, SIZE);
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const online = { method: 'auto' as const, resetPeriod: Infinity, c: 1, alpha: 1 };
  const trackers = [undefined, online].map(
    (adapting) =>
      new Tracker(kernels, loadDetector(kernels), openModel(DEFAULT_MODEL), {
        wanted: 'largest',
        online: adapting,
      }),
  );
  const changes = span(0, CLIPS - 1).map((clip) => {
    const random = new Random(1, clip);
    const stateAt = animateClip(clip, random);
    const sums = [0, 0];
    for (let frame = 0; frame < FRAMES; frame++) {
      const { pixels, labels } = renderer.render(subject, stateAt(frame), random);
      const warped = unwarped(pyramid.load(greyOf({ width: SIZE, height: SIZE, channels: 3, pixels })));
      trackers.forEach((tracker, i) => {
        const { points } = tracker.track(warped, { boxes: [boundingBox(labels)] })[0]!.landmarks;
        sums[i]! += nmeOf(labels, points, face68);
      });
    }
    return 100 * (sums[1]! / sums[0]! - 1);
  });
  const title = `Online auto over ${CLIPS * FRAMES} generated frames, error against the generic model's`;
  yield { name: `${title}: first ${FRAMES}`, value: changes[0]!, unit: '%' };
  yield atMost(`${title}: last ${FRAMES}`, changes.at(-1)!, '%', 1);
  yield atMost(`${title}: worst ${FRAMES}`, Math.max(...changes), '%', 3);
}
