import { join } from 'node:path';
import { plainView } from '../../src/core/features/face-features.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import { photograph, type Head } from '../../src/core/meshes/head.ts';
import { DEGREE } from '../../src/core/pose/angles.ts';
import { fitHead } from '../../src/core/pose/shape-angles.ts';
import { Random } from '../../src/core/random.ts';
import type { Frame, GreyImage, HeadPose, Landmarks } from '../../src/core/records/frame.ts';
import { Cascade } from '../../src/core/sdm/cascade.ts';
import { frameInBox } from '../../src/core/sdm/placement.ts';
import { compose, scaleOf, similarity, type Affine } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { converterTo } from '../../src/core/shapes/schemes.ts';
import { boxCentre, type Box } from '../../src/core/shapes/shape.ts';
import { align } from '../../src/core/tracking/aligner.ts';
import { greyOf } from '../../src/formats/media/raster.ts';
import { readGrey, readRaster } from '../../src/formats/media/read-media.ts';
import { scanPath } from '../../src/formats/scan.ts';
import { openModel } from '../../src/worker/models/model-store.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { median } from '../../bench/row.ts';
import { headMaker, sittersIn } from '../heads/varied-heads.ts';
import { wallMask, withBackdrop } from './backdrop.ts';
import { pattern } from './patterns.ts';

/** A Viola-Jones box, in distances between the outer eye corners. */
const BOX_PER_EYES = 1.96;
/** Its centre, as weights on the outer eye corners and the mouth's corners. */
const CENTRE_WEIGHTS = { 36: 0.365, 45: 0.365, 48: 0.135, 54: 0.135 };
/** What is kept of a picture, in boxes, and the fewest pixels across a box. */
const KEPT = { whole: 2.8, tight: 1.1, pixels: 64 };
const TIGHT_SHARE = 0.12;
/** MUCT shows each sitter many times. This shares no factor with its five cameras. */
const MUCT_STRIDE = 3;
const BACKDROPS_EACH = 2;
const PATTERNS = 400;
const RENDERS = { each: 48, size: 160, yaw: 95, pitch: 45 };
/** The London Set's later sitters are kept for measuring. */
export const FIRST_UNSEEN_SITTER = 130;
/** Landmarks are trusted this far from frontal. */
const FITTED_DEGREES = 30;

export type Source = 'wild' | 'studio' | 'pointing' | 'rendered';

export interface Example {
  source: Source;
  /** A Pointing'04 subject, or a file's name. */
  name: string;
  image: GreyImage;
  frame: Affine;
  pose: HeadPose;
}

/** A picture in which to look for false faces. */
export interface Scene {
  name: string;
  image: GreyImage;
  face?: Affine;
  /** It may show other people, so only the face's own parts are known to be no face. */
  crowded?: boolean;
}

export interface Material {
  examples: Example[];
  scenes: Scene[];
}

export async function framesIn(folder: string): Promise<Frame[]> {
  const findings = await Array.fromAsync(scanPath(folder).findings);
  return findings.flatMap((finding) => ('frame' in finding ? [finding.frame] : []));
}

export function pointingPose({ metadata }: Frame): HeadPose {
  return { yaw: Number(metadata!.yaw), pitch: Number(metadata!.pitch), roll: 0 };
}

type Truth = Pick<Example, 'frame' | 'pose'>;

function truthOf({ points, scheme }: Landmarks): Truth | undefined {
  const shape = converterTo(face68)(points, scheme)!;
  const fit = fitHead(shape, face68);
  const [x, y] = [0, 1].map((axis) =>
    Object.entries(CENTRE_WEIGHTS).reduce(
      (sum, [point, weight]) => sum + weight * shape[2 * +point + axis]!,
      0,
    ),
  );
  if (!fit || Number.isNaN(x)) return undefined;
  return {
    pose: fit.pose,
    frame: similarity(BOX_PER_EYES * fit.scale, fit.pose.roll * DEGREE, { x: x!, y: y! }),
  };
}

class Collector implements Material {
  readonly examples: Example[] = [];
  readonly scenes: Scene[] = [];
  private readonly kernels = loadKernels();
  private readonly pyramid = new Pyramid(this.kernels);
  private readonly random = new Random(1);

  async addLabelled(source: Source, frames: Frame[]): Promise<void> {
    for (const { name, media, faces } of frames) {
      const truth = faces[0]?.landmarks && truthOf(faces[0].landmarks);
      if (!truth) continue;
      const image = await readGrey(media);
      this.addExample({ source, name, image, ...truth });
      // Upside down, a picture holds no face at all.
      if (source === 'wild')
        this.scenes.push({ name, image: { ...image, pixels: image.pixels.toReversed() } });
      if (this.random.unit() < 0.3) this.addScene(name, truth.frame, source === 'wild');
    }
  }

  /** Its boxes vary in size and it has no roll, so faces near frontal are fitted, and set the others' size. */
  async addPointingSeries(frames: Frame[]): Promise<void> {
    const { pyramid, random } = this;
    using _ = this.kernels.heap.scope();
    const cascade = new Cascade(this.kernels, openModel('face68'));
    const shots = [];
    for (const frame of frames) {
      const raster = await readRaster(frame.media);
      const [image, box, pose] = [greyOf(raster), frame.faces[0]!.box!, pointingPose(frame)];
      const isNear = Math.max(Math.abs(pose.yaw), Math.abs(pose.pitch)) <= FITTED_DEGREES;
      const fitted = isNear ? this.fitted(cascade, image, box) : undefined;
      shots.push({ name: frame.subject!, image, box, pose, fitted, wall: wallMask(raster, box) });
    }
    const known = shots.filter(({ fitted }) => fitted);
    const size = median(known.map(({ fitted }) => scaleOf(fitted!.frame)));
    const lift = median(known.map(({ fitted, box }) => boxCentre(box).y - fitted!.frame.y));
    const backdrops = this.scenes.filter(({ face }) => !face);
    for (const { name, image, box, pose, fitted, wall } of shots) {
      const { x, y } = boxCentre(box);
      const frame = fitted?.frame ?? similarity(size, 0, { x, y: y - lift });
      const example = {
        source: 'pointing',
        name,
        frame,
        pose: { ...pose, roll: fitted?.pose.roll ?? 0 },
      } as const;
      for (let copy = 0; copy <= BACKDROPS_EACH; copy++) {
        const backdrop = backdrops[random.below(backdrops.length)]!.image;
        this.addExample({
          ...example,
          image: wall && copy > 0 ? withBackdrop(image, wall, backdrop, random) : image,
        });
      }
      pyramid.load(image);
      if (random.unit() < 0.15) this.addScene(name, frame, false);
    }
  }

  addRenders(name: string, head: Head): void {
    const { random } = this;
    for (let count = 0; count < RENDERS.each; count++) {
      const pose = { yaw: random.within(RENDERS.yaw), pitch: random.within(RENDERS.pitch), roll: 0 };
      const { picture, landmarks } = photograph(head, pose, RENDERS.size, random);
      const { frame } = truthOf(landmarks)!;
      this.addExample({
        source: 'rendered',
        name,
        image: greyOf(picture),
        frame: similarity(scaleOf(frame), 0, frame),
        pose,
      });
    }
  }

  async addPatterns(): Promise<void> {
    for (let i = 0; i < PATTERNS; i++)
      this.scenes.push({ name: 'pattern', image: await pattern(this.random) });
  }

  private fitted(cascade: Cascade, image: GreyImage, box: Box): Truth | undefined {
    const start = frameInBox(cascade.model.placements.supplied, box);
    const { shape, confidence } = align(cascade, plainView(this.pyramid.load(image)), start, 2);
    return confidence > 0.7 ? truthOf({ points: shape, scheme: face68.id }) : undefined;
  }

  private addExample(example: Example): void {
    const { frame } = example;
    const side = scaleOf(frame) * (this.random.unit() < TIGHT_SHARE ? KEPT.tight : KEPT.whole);
    const region = { x: frame.x - side / 2, y: frame.y - side / 2, width: side, height: side };
    const { image, fromImage } = this.pyramid.load(example.image).cut(region, scaleOf(frame) / KEPT.pixels);
    this.examples.push({ ...example, image, frame: compose(fromImage, frame) });
  }

  /** Of the picture that is loaded. */
  private addScene(name: string, face: Affine, crowded: boolean): void {
    const { width, height } = this.pyramid;
    const { image, fromImage } = this.pyramid.cut(
      { x: 0, y: 0, width, height },
      scaleOf(face) / (1.5 * KEPT.pixels),
    );
    this.scenes.push({ name, image, face: compose(fromImage, face), crowded });
  }
}

/** `faces` holds wild/train, muct, imm, pointing04, london and head. */
export async function readMaterial(faces: string): Promise<Material> {
  const collector = new Collector();
  await collector.addLabelled('wild', await framesIn(join(faces, 'wild', 'train')));
  const muct = (await framesIn(join(faces, 'muct'))).filter((_, index) => index % MUCT_STRIDE === 0);
  await collector.addLabelled('studio', [...muct, ...(await framesIn(join(faces, 'imm')))]);
  await collector.addPatterns();
  // Straight up or down, no face shows.
  const pointing = (await framesIn(join(faces, 'pointing04'))).filter(
    (frame) => Math.abs(pointingPose(frame).pitch) < 90,
  );
  for (const series of Map.groupBy(pointing, ({ subject, sequence }) => `${subject}/${sequence}`).values())
    await collector.addPointingSeries(series);
  const headOf = await headMaker(faces);
  for (const sitter of sittersIn(faces).filter((number) => Number(number) < FIRST_UNSEEN_SITTER))
    collector.addRenders(sitter, await headOf(sitter));
  return { examples: collector.examples, scenes: collector.scenes };
}
