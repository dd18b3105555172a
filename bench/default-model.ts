import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { framesIn } from '../scripts/data-sets.ts';
import { eyeAspectRatio } from '../scripts/default-model/eyes.ts';
import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import { unwarped, type WarpedImage } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import { pointErrors } from '../src/core/metrics/face-error.ts';
import { matchByOverlap } from '../src/core/metrics/matching.ts';
import type { FaceFitter } from '../src/core/models/interface/fitter.ts';
import { createFitter } from '../src/core/models/registry.ts';
import type { Frame } from '../src/core/records/frame.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { boundingBox, type Shape } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { auroc } from './calibration.ts';
import { nmeOf } from './nme.ts';
import { atLeast, atMost, mean, type BenchRow } from './row.ts';
import { readWild } from './wild.ts';

const CONTROL = 'face68';
/** AFLW's jaw is not the outline, so it is not scored. */
const INNER_POINTS = span(17, 67);
const MAX_AFLW_ERROR = 0.05;
const YAW_BANDS = [
  { name: 'under 30°', from: 0, to: 30, target: 99 },
  { name: '30° to 60°', from: 30, to: 60, target: 93 },
  { name: 'over 60°', from: 60, to: Infinity, target: 82 },
];
/** An eye aspect ratio up to the first is a shut eye. A label from the second on is an open one. */
const RATIO = { shut: 0.15, open: 0.2 };

type Reader = (frame: Frame) => Promise<WarpedImage>;

function labelOf({ faces }: Frame): Shape {
  return faces[0]!.landmarks!.points;
}

function percent(values: (number | boolean)[]): number {
  return 100 * mean(values.map(Number));
}

async function* wildRows(faces: string, fitter: FaceFitter, read: Reader): AsyncGenerator<BenchRow> {
  const fits: { label: Shape; shape: Shape }[] = [];
  for (const { frame, box } of await readWild(faces, 'test'))
    fits.push({
      label: labelOf(frame),
      shape: fitter.inBoxes(await read(frame), [box], 'largest')[0]!.shape,
    });
  yield atMost(
    'wild/test, 68 points, supplied boxes: NME',
    percent(fits.map(({ label, shape }) => nmeOf(label, shape, face68))),
    '%',
    2.85,
  );
  const open = fits.filter(({ label }) => eyeAspectRatio(label) >= RATIO.open);
  yield atLeast(
    'wild/test: open eyes read as open',
    percent(open.map(({ shape }) => eyeAspectRatio(shape) > RATIO.shut)),
    '%',
    99,
  );
}

async function* aflwRows(faces: string, fitter: FaceFitter, read: Reader): AsyncGenerator<BenchRow> {
  const poses = readFileSync(join(faces, 'aflw', 'test.poses.csv'), 'utf8').split('\n');
  const yaws = new Map(
    poses.map((row) => row.split(',')).map(([file, yaw]) => [file, Math.abs(Number(yaw))]),
  );
  const fits: { yaw: number; chance?: number; happened: boolean }[] = [];
  for (const frame of await framesIn(join(faces, 'aflw', 'test'))) {
    const [label, found] = [labelOf(frame), fitter.find(await read(frame), 'all')];
    const face =
      found[
        matchByOverlap(
          [label],
          found.map(({ shape }) => shape),
        )[0]!
      ];
    const { width, height } = boundingBox(label);
    const error = face
      ? pointErrors(label, face.shape, INNER_POINTS).mean / Math.sqrt(width * height)
      : Infinity;
    fits.push({ yaw: yaws.get(frame.name)!, chance: face?.confidence, happened: error <= MAX_AFLW_ERROR });
  }
  for (const { name, from, to, target } of YAW_BANDS) {
    const band = fits.filter(({ yaw }) => yaw >= from && yaw < to);
    yield atLeast(
      `aflw/test within 5 %, ${band.length} faces ${name}`,
      percent(band.map(({ happened }) => happened)),
      '%',
      target,
    );
  }
  const scored = fits.flatMap(({ chance, happened }) => (chance === undefined ? [] : { chance, happened }));
  yield atLeast('aflw/test: AUROC of the confidence', auroc(scored), '', 0.95);
}

async function* closedEyeRows(faces: string, fitter: FaceFitter, read: Reader): AsyncGenerator<BenchRow> {
  const shut: boolean[] = [];
  for (const frame of await framesIn(join(faces, 'closed-eyes', 'test'))) {
    const [face] = fitter.find(await read(frame), 'largest');
    shut.push(face !== undefined && eyeAspectRatio(face.shape) <= RATIO.shut);
  }
  yield atLeast('closed-eyes/test read as shut', percent(shut), '%', 96);
}

/** The default model beside `face68`, on real faces of every yaw and with shut eyes. A face that is not found fails. */
export async function* benchDefaultModel(faces: string): AsyncGenerator<BenchRow> {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const read: Reader = async ({ media }) => unwarped(pyramid.load(await readGrey(media)));
  for (const model of [DEFAULT_MODEL, CONTROL]) {
    const fitter = createFitter(kernels, loadDetector(kernels), openModel(model));
    for (const rows of [wildRows, aflwRows, closedEyeRows]) {
      for await (const { name, value, unit, ...goal } of rows(faces, fitter, read))
        yield { name: `${model}: ${name}`, value, unit, ...(model !== CONTROL && goal) };
    }
  }
}
