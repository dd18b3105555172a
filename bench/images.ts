import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lineament, lineamentOnCores, scratchFolder } from './command.ts';
import { peer } from './peers.ts';
import { atLeast, atMost, median, type BenchRow } from './row.ts';

/** The peers take every so many of the images. */
const PEERS_STRIDE = 7;
const PHOTO_RUNS = 9;

/** From JPEG to landmarks on MUCT's 480 x 640 images. Ours is the whole command; the peers' omits loading. */
export async function* benchImages(faces: string): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  const images = join(faces, 'muct', 'jpg');
  const files = readdirSync(images).map((name) => ({ file: join(images, name) }));
  const some = files.filter((_, i) => i % PEERS_STRIDE === 0);
  const dlib = peer('process', some).milliseconds;
  yield { name: "dlib's shipped model: file to landmarks", value: dlib, unit: 'ms' };
  yield { name: "OpenCV's cascade: file to boxes", value: peer('cascade', some).milliseconds, unit: 'ms' };

  const out = ['--out', join(folder.path, 'all.csv'), '--overwrite'];
  const one = await lineamentOnCores(1, 'track', images, ...out);
  const own = (1000 * one.cpuSeconds) / files.length;
  yield { name: 'File to landmarks, CPU time on one core', value: own, unit: 'ms' };
  yield atLeast('File to landmarks against dlib', dlib / own, 'x', 5);
  const two = await lineamentOnCores(2, 'track', images, ...out);
  yield atLeast('Two cores against one', one.seconds / two.seconds, 'x', 1.8);

  const seconds: number[] = [];
  for (const { file } of some.slice(0, PHOTO_RUNS))
    seconds.push((await lineament('track', file, ...out)).seconds);
  yield atMost('One photo, the whole command', median(seconds), 's', 0.5);
}
