import { withPoints } from '../src/core/editing/point-edits.ts';
import { Suggester } from '../src/core/editing/suggester.ts';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { face49 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { distance, pointAt, type Shape } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { nmeOf } from './nme.ts';
import type { BenchRow } from './row.ts';
import { readWild } from './wild.ts';

const PINS = 5;

/** Corrects each test face as a person would: pins the worst point where it belongs, refits, and repeats. */
export async function* benchRefit(faces: string): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const suggester = new Suggester(kernels, loadDetector(kernels), openModel('face49'));
  const pyramid = new Pyramid(kernels);
  const test = await readWild(faces, 'test');
  const nme = { before: 0, after: 0 };
  for (const { frame, box, label } of test) {
    const warped = unwarped(pyramid.load(await readGrey(frame.media)));
    const first = suggester.suggest(warped, { kind: 'box', box }, face49, [])[0]!.points;
    const free = span(0, face49.pointCount - 1);
    const pins: number[] = [];
    let shape = first;
    const error = (point: number): number => distance(pointAt(shape, point), pointAt(label, point));
    while (pins.length < PINS) {
      pins.push(free.sort((a, b) => error(a) - error(b)).pop()!);
      const { points } = withPoints({ scheme: face49.id, points: shape }, pins, (pin) => pointAt(label, pin));
      shape = suggester.suggest(warped, { kind: 'refit', points, pins }, face49, [])[0]!.points;
    }
    const share = (fit: Shape): number => (100 * nmeOf(label, fit, face49, free)) / test.length;
    nme.before += share(first);
    nme.after += share(shape);
  }
  yield { name: `NME of the points left after ${PINS} pins, before refitting`, value: nme.before, unit: '%' };
  yield { name: `NME of the points left after ${PINS} pins, refitted`, value: nme.after, unit: '%' };
}
