import { copyFileSync, globSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { unwarped } from '../../src/core/features/face-features.ts';
import { project } from '../../src/core/head-geometry/rigid-fit.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import { createFitter } from '../../src/core/models/registry.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';
import { parsePts } from '../../src/formats/labels/pts.ts';
import { readGrey } from '../../src/formats/media/read-media.ts';
import { loadDetector } from '../../src/worker/models/detector.ts';
import { openModel } from '../../src/worker/models/model-store.ts';
import { kernels } from './fitting.ts';
import { writeLabel, type Labelled } from './pictures.ts';
import { lifted, MEAN_SOLID, placeSolid, variedSolid } from './shapes-3d.ts';
import type { SynthesisedViews } from './synthesised-views.ts';
import type { ViewSynthesiser } from './view-synthesiser.ts';

/** A face that is turned less shows too little of its cheek to be turned to the profile. */
const LEAST_YAW = 13;
/** From here on, the photograph itself is a side view. */
const SIDE_YAW = 20;
const SURE = 0.9;
const BANDS = [
  [28, 52],
  [52, 76],
  [76, 104],
] as const;

interface Photo {
  path: string;
  photo: GreyImage;
  label: Shape;
}

function isTurned(label: Shape): boolean {
  return Math.abs(placeSolid(MEAN_SOLID, label).pose.yaw) >= LEAST_YAW;
}

/** 300-W's faces bring their labels. Those of MUCT's third camera and IMM's turns are fitted. */
async function* turnedPhotos(faces: string): AsyncGenerator<Photo> {
  const found = (pattern: string): string[] =>
    globSync(pattern, { cwd: faces })
      .sort()
      .map((name) => join(faces, name));
  for (const path of found('wild/train/*.jpg')) {
    const label = parsePts(readFileSync(path.replace(/jpg$/, 'pts'), 'utf8'));
    if (isTurned(label)) yield { path, photo: await readGrey({ path }), label };
  }
  const fitter = createFitter(kernels, loadDetector(kernels), openModel('face68'));
  const pyramid = new Pyramid(kernels);
  for (const path of [...found('muct/**/i???[qtwy]c-*.jpg'), ...found('imm/*-[34]?.jpg')]) {
    const photo = await readGrey({ path });
    const [face] = fitter.find(unwarped(pyramid.load(photo)), 'largest');
    if (face && face.confidence >= SURE && isTurned(face.shape)) yield { path, photo, label: face.shape };
  }
}

/** Adds the turned faces of other datasets to `set`, and returns those that are side views as they are. */
export async function turnOtherPeople(
  faces: string,
  out: string,
  synthesiser: ViewSynthesiser,
  set: SynthesisedViews,
): Promise<Labelled[]> {
  const sides: Labelled[] = [];
  for await (const { path, photo, label } of turnedPhotos(faces)) {
    const { name, base } = parse(path);
    await set.add(join(out, 'turned', name), { photo, label, solid: variedSolid(set.random) }, BANDS);
    const fit = placeSolid(MEAN_SOLID, label);
    if (Math.abs(fit.pose.yaw) < SIDE_YAW) continue;
    const points = project(lifted(label, MEAN_SOLID, fit), fit);
    const side = { path: join(out, 'sides', base), points, hidden: synthesiser.hiddenIn(fit.pose) };
    writeLabel(side);
    copyFileSync(path, side.path);
    sides.push(side);
  }
  return sides;
}
