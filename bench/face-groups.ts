import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { FAILURE_NME } from '../src/core/metrics/scores.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { face49, muct76 } from '../src/core/shapes/face-schemes.ts';
import { normalisingLength } from '../src/core/shapes/normalising-length.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { converterTo } from '../src/core/shapes/schemes.ts';
import { boundingBox, type Shape } from '../src/core/shapes/shape.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { unseenSubjects } from './muct.ts';
import { nmeOf } from './nme.ts';
import { mean, type BenchRow } from './row.ts';

const QUARTERS = ['darkest', 'second', 'third', 'brightest'];

/** The mean grey level between the brows and the mouth. */
function brightness({ pixels, width }: GreyImage, label: Shape): number {
  const box = boundingBox(label);
  const rows = span(Math.ceil(box.y), Math.floor(box.y + box.height));
  const levels = rows.flatMap((row) => [
    ...pixels.subarray(row * width + box.x, row * width + box.x + box.width),
  ]);
  return mean(levels);
}

/** The bundled `face49`, with our own detector, on a third of MUCT's subjects: by camera, and by the face's brightness. */
export async function* benchFaceGroups(faces: string): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const tracker = new Tracker(kernels, loadDetector(kernels), openModel('face49'), { wanted: 'largest' });
  const convert = converterTo(face49);
  const subjects = [
    ...(await unseenSubjects(faces, 'tuning')),
    ...(await unseenSubjects(faces, 'reporting')),
  ];
  const results = subjects
    .flat()
    .map((face) => ({ ...face, label: convert(face.label, muct76.id)! }))
    .filter(({ label }) => normalisingLength(label, face49) > 0)
    .map(({ name, image, label }) => {
      const fit = tracker.track(unwarped(pyramid.load(image)), { boxes: [] })[0]?.landmarks.points;
      const camera = /(\w)-\w+\.\w+$/.exec(name)![1]!;
      return { camera, grey: brightness(image, label), nme: fit ? nmeOf(label, fit, face49) : NaN };
    });
  const groups = [
    ...Map.groupBy(results, ({ camera }) => `camera ${camera}`),
    ...Map.groupBy(
      results.toSorted((a, b) => a.grey - b.grey),
      (_, rank) => `${QUARTERS[Math.floor((QUARTERS.length * rank) / results.length)]} quarter`,
    ),
  ];
  for (const [name, group] of groups) {
    const errors = group.map(({ nme }) => nme).filter(Number.isFinite);
    const within = errors.filter((nme) => nme <= FAILURE_NME).length / group.length;
    yield {
      name: `MUCT, ${name}: NME (${errors.length} of ${group.length} found)`,
      value: 100 * mean(errors),
      unit: '%',
    };
    yield { name: `MUCT, ${name}: within 8 % NME`, value: 100 * within, unit: '%' };
  }
}
