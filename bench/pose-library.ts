import { join } from 'node:path';
import { poseClass } from '../src/core/head-geometry/angles.ts';
import { roundValues } from '../src/core/measures/interface/measured-face.ts';
import { POSE } from '../src/core/measures/pose/measure.ts';
import { methodsOf } from '../src/core/measures/registry.ts';
import { Random } from '../src/core/random.ts';
import { framePage } from '../src/main/features/browse/frame-pages.ts';
import { Importer } from '../src/main/features/import/importer.ts';
import { comparePoses } from '../src/main/features/measures/pose/scores.ts';
import { Library } from '../src/main/store/library.ts';
import { storeMeasurement } from '../src/main/store/measures.ts';
import { scratchFolder } from './command.ts';
import { PAGE_MS } from './library.ts';
import { atMost, median, type BenchRow } from './row.ts';

const REPORT_MS = 500;
const BATCH = 1024;
/** One frame in so many has three faces. */
const GROUP_SPACING = 10;
const REPEATS = 5;

/** Every frame has true angles and both methods' estimates. */
function generate(library: Library, frames: number): void {
  const random = new Random(1);
  const importer = new Importer(library, { path: library.dir, name: 'posed', options: {} });
  const box = { x: 10, y: 10, width: 100, height: 100 };
  for (let start = 0; start < frames; start += BATCH) {
    const truths = Array.from({ length: Math.min(BATCH, frames - start) }, () => ({
      yaw: random.within(90),
      pitch: random.within(30),
      roll: random.within(15),
    }));
    library.write(() => {
      importer.store(
        truths.map((metadata, i) => {
          const name = `${start + i}.png`;
          const media = { path: join(library.dir, name) };
          return { frame: { name, media, metadata, faces: [], bytes: 1, modifiedMs: 0 } };
        }),
      );
      truths.forEach((truth, i) => {
        for (const ref of methodsOf(POSE)) {
          const faces = Array.from({ length: i % GROUP_SPACING ? 1 : 3 }, () => {
            const yaw = truth.yaw + random.within(10);
            return { box, values: roundValues(POSE, { ...truth, yaw, class: poseClass(yaw) }) };
          });
          storeMeasurement(library, start + i + 1, { ...ref, faces: 'all', jobId: 1 }, faces);
        }
      });
    });
  }
}

/** Filtering, sorting and scoring by stored pose. */
export async function* benchPoseLibrary(
  frames = 750_000,
  now = (): number => performance.now(),
): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  const library = new Library(folder.path);
  generate(library, frames);
  const timed = async (name: string, target: number, work: () => unknown): Promise<BenchRow> => {
    const times: number[] = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const start = now();
      await work();
      times.push(now() - start);
    }
    return atMost(`${name}, of ${frames} frames`, median(times), 'ms', target);
  };
  const fields = { class: ['left', 'right'], pitch: { min: 0 } };
  const page = { offset: frames >> 3, limit: 100 };
  yield timed('Page and count: estimated class and pitch', PAGE_MS, () =>
    framePage(library, { measures: { pose: { method: 'auto', fields } } }, page),
  );
  yield timed('Page and count: sorted by estimated yaw', PAGE_MS, () =>
    framePage(
      library,
      {},
      { ...page, sort: { by: 'measure', measure: 'pose', method: 'auto', field: 'yaw' } },
    ),
  );
  yield timed('Pose report of two methods', REPORT_MS, () =>
    comparePoses(library, { filter: {}, reversed: [] }),
  );
  library.close();
}
