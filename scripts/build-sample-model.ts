// Learns the sample lab's portrait model from the Face Research Lab London Set:
//   node --conditions=lineament-source scripts/build-sample-model.ts FOLDER
// FOLDER holds NNN_03.jpg (neutral) with NNN_03.pts, and NNN_08.jpg (smiling).
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { pointCount } from '../src/core/shapes/shape.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { parsePts } from '../src/formats/labels/pts.ts';
import { greyOf } from '../src/formats/media/raster.ts';
import { readRaster } from '../src/formats/media/read-media.ts';
import { encodePortraitModel } from '../src/formats/model/portrait-file.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels, resourcePath } from '../src/worker/resources.ts';
import { hasFringe, LONDON_POINTS } from './portraits/london-mesh.ts';
import { trainPortraits, type FittedPhoto, type TrainingSubject } from './portraits/train-portraits.ts';

const TERMS =
  'Synthetic: these people do not exist. Drawn from statistics of the Face Research Lab London Set ' +
  '(Lisa DeBruine and Benedict Jones, 2017), used under CC BY 4.0.';
/** Even the model's nearest texture to a real person's must be mostly other people. */
const LARGEST_OWN_SHARE = 0.5;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Give the folder of the London Set.');

const kernels = loadKernels();
const pyramid = new Pyramid(kernels);
const detector = loadDetector(kernels);
const tracker = new Tracker(kernels, detector, openModel('face68'), { wanted: 'largest' });

async function fitted(path: string): Promise<FittedPhoto> {
  const photo = await readRaster({ path });
  const [face] = tracker.track(unwarped(pyramid.load(greyOf(photo))), { boxes: [] });
  if (!face?.landmarks) throw new Error(`${path}: No face was found.`);
  return { photo, fit: face.landmarks.points };
}

const sitters: TrainingSubject[] = [];
for (const name of readdirSync(folder).sort()) {
  if (!name.endsWith('_03.pts')) continue;
  const path = join(folder, name);
  const london = parsePts(readFileSync(path, 'utf8'));
  if (pointCount(london) !== LONDON_POINTS) throw new Error(`${path}: It needs ${LONDON_POINTS} points.`);
  const neutral = await fitted(path.replace(/pts$/, 'jpg'));
  if (hasFringe(london, neutral.photo)) continue;
  sitters.push({ london, neutral, smiling: await fitted(path.replace(/03\.pts$/, '08.jpg')) });
}
if (sitters.length === 0) throw new Error(`${folder} holds no NNN_03.pts files.`);

const { model, ownShares } = trainPortraits(sitters, TERMS);
const largest = Math.max(...ownShares);
console.log(
  `${sitters.length} people; none is more than ${(100 * largest).toFixed(0)} % of their nearest face.`,
);
if (largest > LARGEST_OWN_SHARE) throw new Error('The model would show a real person. Use fewer modes.');
const bytes = encodePortraitModel(model);
writeFileSync(resourcePath('sample', 'portraits.model'), bytes);
console.log(`Wrote ${(bytes.length / 1e6).toFixed(2)} MB.`);
