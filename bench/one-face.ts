import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { defaultModel } from './command.ts';
import { peer } from './peers.ts';
import { scoreOf } from './presets.ts';
import { atLeast, atMost, median, type BenchRow } from './row.ts';
import { singleFaces } from './single-faces.ts';
import { wildWithBoxes } from './wild.ts';

/** What mediapipe.ts prints. The times are CPU milliseconds for one face, in each round. */
export interface BesideMediaPipe {
  nme: number;
  pass: number[];
  own: Record<string, number[]>;
}

/** From decoded pixels to landmarks with the default model, in CPU time. */
export async function* benchOneFace(faces: string): AsyncGenerator<BenchRow> {
  const model = defaultModel();
  const { photos } = await singleFaces(faces);
  const listed = photos.map(({ file, box }) => ({ file, box: [box.x, box.y, box.width, box.height] }));
  const dlib = median(peer('align68', listed).milliseconds);
  const script = ['--conditions=lineament-source', join(import.meta.dirname, 'mediapipe.ts'), faces];
  const { nme, pass, own } = JSON.parse(
    execFileSync(process.execPath, script, { stdio: 'pipe', encoding: 'utf8' }),
  ) as BesideMediaPipe;
  const { nme: ownNme } = await scoreOf(model, ...wildWithBoxes(faces, 'test'));
  yield { name: "wild/test from boxes: the NME of MediaPipe's network", value: 100 * nme, unit: '%' };
  yield atMost(`wild/test from boxes: the NME of ${model}`, 100 * ownNme!, '%', 100 * nme);
  yield { name: "One face: dlib's shipped model, from a box", value: dlib, unit: 'ms' };
  yield { name: "One face: a pass of MediaPipe's network", value: median(pass), unit: 'ms' };
  for (const [way, times] of Object.entries(own)) {
    yield { name: `One face: ${model}, ${way}`, value: median(times), unit: 'ms' };
    const ratios = times.map((time, round) => pass[round]! / time);
    yield atLeast(`One face, ${way}, against MediaPipe`, median(ratios), 'x', 10);
    yield atLeast(`One face, ${way}, against dlib`, dlib / median(times), 'x', 1);
  }
}
