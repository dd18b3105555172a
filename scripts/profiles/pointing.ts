import { copyFileSync, globSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { project, type RigidFit, type Shape3D } from '../../src/core/head-geometry/rigid-fit.ts';
import type { SdmPredictor } from '../../src/core/models/sdm/fit/predictor.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import { boundingBox, boxCentre, type Box, type Shape } from '../../src/core/shapes/shape.ts';
import { parsePointing, POINTING_NAME } from '../../src/formats/labels/pointing04.ts';
import { readGrey } from '../../src/formats/media/read-media.ts';
import { medianFit } from './fitting.ts';
import { writeLabel, type Labelled } from './pictures.ts';
import {
  rigidApproximation,
  MEAN_SOLID,
  placeSolid,
  triangulated,
  without,
  withoutFarJaw,
} from './shapes-3d.ts';
import type { ViewSynthesiser } from './view-synthesiser.ts';

export const STEP = 15;
const MOST_PITCH = 30;
/** People also turn their eyes, so the head goes only this share of the way to the mark. */
const HEAD_SHARE = 0.85;
/** The face's height in the annotation, in face units. */
const BOX_SIDE = 1.5;
/** A fit that the subject's solid misses by more, in face units, is refused. */
const LARGEST_GAP = 0.05;
const LEAST_CONFIDENCE = 0.5;
/** The subject stays seated, so a face this many times larger or smaller than expected is a wrong fit. */
const LARGEST_ZOOM = 1.3;
/** Seen to be wrong on the contact sheets: the nose is lost in an overexposed wall. */
const REFUSED = ['person02239-15+90', 'person02226-30+90'];
/** The solid's share in a point that is seen. It averages out what single fits get wrong. */
const SOLID_SHARE = 0.4;

/** One photograph, with the angles of the mark that the subject was told to face. */
export interface Shot {
  path: string;
  subject: string;
  series: string;
  yaw: number;
  pitch: number;
  box: Box;
  photo: GreyImage;
  /** The points that the fit could see. */
  seen?: Shape;
  fit?: RigidFit;
  label?: Labelled;
  refusal?: string;
}

export async function readShots(folder: string): Promise<Shot[]> {
  const shots: Shot[] = [];
  for (const name of globSync('**/*.jpg', { cwd: folder }).sort()) {
    const path = join(folder, name);
    const [, subject, series, pitch, yaw] = POINTING_NAME.exec(parse(name).base) ?? [];
    if (!subject || Math.abs(Number(pitch)) > MOST_PITCH) continue;
    const { box } = parsePointing(readFileSync(path.replace(/jpg$/, 'txt'), 'utf8')).faces[0]!;
    const photo = await readGrey({ path });
    shots.push({ path, subject, series: series!, yaw: Number(yaw), pitch: Number(pitch), box: box!, photo });
  }
  return shots;
}

/** One person's photographs, and the 3D shape that those labelled so far give them. */
export class Subject {
  readonly shots: Shot[];
  solid: Shape3D = MEAN_SOLID;
  private readonly synthesiser: ViewSynthesiser;

  constructor(shots: Shot[], synthesiser: ViewSynthesiser) {
    this.shots = shots;
    this.synthesiser = synthesiser;
  }

  /** Fits the shots whose mark is `ring` degrees to either side, and lets the good ones refine the solid. */
  propagateTo(ring: number, predictor: SdmPredictor): Shot[] {
    const shots = this.shots.filter(({ yaw }) => Math.abs(yaw) === ring);
    for (const shot of shots) {
      const guess = this.predicted(shot);
      const { shape, confidence } = medianFit(predictor, shot.photo, guess, shot.yaw);
      const { pose, scale } = placeSolid(this.solid, shape);
      const zoom = scale / placeSolid(this.solid, guess).scale;
      const hidden = this.synthesiser.hiddenIn(pose);
      shot.seen = without(withoutFarJaw(shape, pose.yaw), (point) => hidden.includes(point));
      if (confidence < LEAST_CONFIDENCE) shot.refusal = 'doubtful';
      if (Math.max(zoom, 1 / zoom) > LARGEST_ZOOM) shot.refusal = 'wrong size';
      if (REFUSED.includes(parse(shot.path).name)) shot.refusal = 'by eye';
    }
    const trusted = this.shots.filter(({ seen, refusal }) => seen && !refusal);
    this.solid = triangulated(
      trusted.map(({ seen }) => seen!),
      this.solid,
    );
    for (const shot of shots) {
      const { fit, gap } = rigidApproximation(this.solid, shot.seen!);
      if (gap > LARGEST_GAP) shot.refusal ??= 'not rigid';
      shot.fit = fit;
    }
    return shots;
  }

  /** Copies the photograph to `folder`, and writes its label unless it was refused. */
  label(shot: Shot, folder: string): Labelled {
    const { fit, rigid } = rigidApproximation(this.solid, shot.seen!);
    const points = shot.seen!.map((value, i) =>
      Number.isNaN(value) ? rigid[i]! : value + SOLID_SHARE * (rigid[i]! - value),
    );
    const hidden = this.synthesiser.hiddenIn(fit.pose);
    if (shot.refusal) return (shot.label = { path: shot.path, points, hidden });
    shot.label = { path: join(folder, `Person${shot.subject}`, parse(shot.path).base), points, hidden };
    writeLabel(shot.label);
    copyFileSync(shot.path, shot.label.path);
    return shot.label;
  }

  /** The solid, turned one step on from the last view and put in the annotated box. */
  private predicted({ series, yaw, pitch, box }: Shot): Shape {
    const step = Math.sign(yaw) * STEP;
    const last = this.shots.find(
      (shot) => shot.series === series && shot.pitch === pitch && shot.yaw === yaw - step && !shot.refusal,
    )?.fit;
    const pose = last
      ? { ...last.pose, yaw: last.pose.yaw + HEAD_SHARE * step }
      : { yaw: HEAD_SHARE * yaw, pitch: HEAD_SHARE * pitch, roll: 0 };
    const fit = { pose, scale: last?.scale ?? box.height / BOX_SIDE, x: 0, y: 0 };
    const [own, wanted] = [boxCentre(boundingBox(project(this.solid, fit))), boxCentre(box)];
    return project(this.solid, { ...fit, x: wanted.x - own.x, y: wanted.y - own.y });
  }
}
