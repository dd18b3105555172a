import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unwarped } from '../../src/core/features/face-features.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import { Tracker } from '../../src/core/tracking/tracker.ts';
import { formatPts } from '../../src/formats/labels/pts.ts';
import { readGrey } from '../../src/formats/media/read-media.ts';
import { loadDetector } from '../../src/worker/models/detector.ts';
import { openModel } from '../../src/worker/models/model-store.ts';
import { kernels } from './kernels.ts';
import { franck } from './pictures.ts';

/** Real photographs of one man, model-labelled by `face68`. */
export async function labelledStills() {
  const detector = loadDetector(kernels);
  const tracker = new Tracker(kernels, detector, openModel('face68'), { wanted: 'largest' });
  const pyramid = new Pyramid(kernels);
  const stills = [];
  for (const name of readdirSync(dirname(franck)).filter((file) => /^franck_\d+\.jpg$/.test(file))) {
    const path = join(dirname(franck), name);
    const image = await readGrey({ path });
    const [face] = tracker.track(unwarped(pyramid.load(image)), { boxes: [] });
    stills.push({ bytes: readFileSync(path), image, label: face.landmarks.points });
  }
  return stills;
}

/** One subject's files. `shift` moves the labels sideways: a quirk that only labels can teach. */
export function subjectFiles(subject: string, stills: Awaited<ReturnType<typeof labelledStills>>, shift = 2) {
  return Object.fromEntries(
    stills.flatMap(({ bytes, label }, i) => [
      [`${subject}/${i}.jpg`, bytes],
      [`${subject}/${i}.pts`, formatPts(label.map((value, axis) => value + (axis % 2 ? 0 : shift)))],
    ]),
  );
}
