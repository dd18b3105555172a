import { scaleLinear } from 'd3-scale';
import { join } from 'node:path';
import { headBox } from '../../src/core/detection/head.ts';
import { DEGREE } from '../../src/core/head-geometry/angles.ts';
import { fitHead } from '../../src/core/head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../../src/core/image/pyramid.ts';
import { median } from '../../src/core/linalg/median.ts';
import { headFrame } from '../../src/core/detection/head-frame.ts';
import { onAflwScale } from '../../src/core/measures/pose/rigid-blend.ts';
import { Random } from '../../src/core/random.ts';
import type { Frame, GreyImage, HeadPose, Landmarks } from '../../src/core/records/frame.ts';
import { compose, scaleOf, similarity, type Affine } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { converterTo } from '../../src/core/shapes/schemes.ts';
import { boxCentre, type Point } from '../../src/core/shapes/shape.ts';
import { renderHead, type HeadMesh } from '../../src/core/synthesis/meshes/head.ts';
import { greyOf } from '../../src/formats/media/raster.ts';
import { readGrey, readRaster } from '../../src/formats/media/read-media.ts';
import { loadKernels } from '../../src/worker/resources.ts';
import { framesIn } from '../data-sets.ts';
import { headMaker, sittersIn } from '../heads/varied-heads.ts';
import { readAflw, rollAsNod, type AflwFace } from './aflw.ts';
import { wallMask, withBackdrop } from './backdrop.ts';
import { pattern } from './patterns.ts';
import { quarterTurned } from './quarter-turns.ts';

/** From the yaw that landmarks give to the mark that a Pointing'04 sitter with that yaw was looking at. */
const toMarks = scaleLinear([0, 27, 38, 48, 58, 67, 76, 90, 105], [0, 28, 43, 60, 78, 88, 90, 90, 105]);
/** What is kept of a picture, in boxes, and the fewest pixels across a box. */
const KEPT = { whole: 2.8, tight: 0.9, pixels: 64 };
/** This share of the faces has a second, tight crop, whose size and place vary by up to so many boxes. */
const TIGHT = { share: 0.16, size: 0.32, shift: 0.08 };
/** MUCT shows each sitter many times. This shares no factor with its five cameras. */
const MUCT_STRIDE = 3;
/** About as far as sitters nod toward the marks at 60°. */
const STEEPEST_NOD = 42;
/** In degrees. A face within this is surely not upright once it is upside down. */
const UPRIGHT_ROLL = 30;
const BACKDROPS_EACH = 2;
const PATTERNS = 1500;
const RENDERS = { each: 56, size: 160, yaw: 102, pitch: 45 };
/** The London Set's later sitters are kept for measuring. */
export const FIRST_UNSEEN_SITTER = 130;

export type Source = 'wild' | 'aflw' | 'studio' | 'pointing' | 'turned' | 'rendered';

export interface Example {
  source: Source;
  /** A Pointing'04 subject, or a file's name. */
  name: string;
  image: GreyImage;
  frame: Affine;
  pose: HeadPose;
  /** The rigid head's angles, if the pose was read from landmarks. */
  fitted?: HeadPose;
}

/** A picture in which to look for false faces. */
export interface Scene {
  name: string;
  image: GreyImage;
  face?: Affine;
  /** It may show other people, so only the face's own parts are known to be no face. */
  crowded?: boolean;
}

export interface TrainingData {
  examples: Example[];
  scenes: Scene[];
}

export function pointingPose({ metadata }: Frame): HeadPose {
  return { yaw: Number(metadata!.yaw), pitch: Number(metadata!.pitch), roll: 0 };
}

type Truth = Pick<Example, 'frame' | 'pose' | 'fitted'>;

/** What was turned in 3D has an exact yaw. A photograph's is put on Pointing'04's scale. */
function truthOf({ points, scheme }: Landmarks, isExact = false): Truth | undefined {
  const shape = converterTo(face68)(points, scheme)!;
  const fit = fitHead(shape, face68);
  const frame = fit && headFrame(shape, fit);
  if (!fit || !frame || Number.isNaN(frame.x)) return undefined;
  const fitted = fit.pose;
  const yaw = isExact ? fitted.yaw : Math.sign(fitted.yaw) * toMarks(Math.abs(fitted.yaw));
  return { frame, pose: { ...fitted, yaw }, fitted };
}

/** What the pose network learns. Web photos all get AFLW's scale, since it could not tell which set one is from. */
export function poseLabel({ source, pose, fitted }: Example): HeadPose {
  if (!fitted) return pose;
  const { yaw, pitch } = onAflwScale(fitted);
  return { yaw: source === 'wild' ? yaw : pose.yaw, pitch, roll: pose.roll };
}

class Collector implements TrainingData {
  readonly examples: Example[] = [];
  readonly scenes: Scene[] = [];
  private readonly pyramid = new Pyramid(loadKernels());
  private readonly random = new Random(1);

  async addLabelled(source: Source, frames: Frame[]): Promise<void> {
    for (const { name, media, faces } of frames) {
      const truth = faces[0]?.landmarks && truthOf(faces[0].landmarks, source === 'turned');
      if (!truth) continue;
      const image = await readGrey(media);
      this.addExample({ source, name, image, ...truth });
      // Each network looks for upright faces, so for it a turned picture holds none.
      if (source === 'wild')
        this.scenes.push({ name, image: quarterTurned(image, 1 + this.random.below(3)) });
      if (source !== 'turned' && this.random.unit() < 0.3)
        this.addScene(name, truth.frame, source === 'wild');
    }
  }

  async addAflw(faces: AflwFace[]): Promise<void> {
    for (const { name, media, landmarks, pose: labelled } of faces) {
      const truth = truthOf(landmarks);
      if (!truth) continue;
      const pose = rollAsNod(labelled);
      const frame = similarity(scaleOf(truth.frame), pose.roll * DEGREE, truth.frame);
      this.addExample({ source: 'aflw', name, image: await readGrey(media), frame, pose });
      this.addScene(name, frame, true);
      if (Math.abs(pose.roll) < UPRIGHT_ROLL)
        this.scenes.push({ name, image: quarterTurned(this.scenes.at(-1)!.image, 2) });
    }
  }

  /** Its boxes vary in size, so the pictures that have landmarks set the size of those that have none. */
  async addPointingSeries(frames: Frame[], labels: Map<string, Truth | undefined>): Promise<void> {
    const { pyramid, random } = this;
    const shots = frames.map((frame) => ({
      frame,
      box: frame.faces[0]!.box!,
      truth: labels.get(frame.name),
    }));
    const known = shots.filter(({ truth }) => truth);
    const size = median(known.map(({ truth }) => scaleOf(truth!.frame)));
    const lift = median(known.map(({ truth, box }) => boxCentre(box).y - truth!.frame.y));
    const backdrops = this.scenes.filter(({ face }) => !face);
    for (const { frame: shot, box, truth } of shots) {
      const raster = await readRaster(shot.media);
      const [image, wall, mark, { x, y }] = [
        greyOf(raster),
        wallMask(raster, box),
        pointingPose(shot),
        boxCentre(box),
      ];
      const frame = truth?.frame ?? similarity(size, 0, { x, y: y - lift });
      const pitch = Math.sign(mark.pitch) * Math.min(Math.abs(mark.pitch), STEEPEST_NOD);
      // A sitter misses each mark by several degrees, and landmarks tell yaw well but pitch poorly.
      const pose = truth ? { ...truth.pose, pitch } : { ...mark, pitch };
      const example = { source: 'pointing', name: shot.subject!, frame, pose } as const;
      for (let copy = 0; copy <= BACKDROPS_EACH; copy++) {
        const backdrop = backdrops[random.below(backdrops.length)]!.image;
        this.addExample({
          ...example,
          image: wall && copy > 0 ? withBackdrop(image, wall, backdrop, random) : image,
        });
      }
      pyramid.load(image);
      if (random.unit() < 0.25) this.addScene(example.name, frame, false);
    }
  }

  addRenders(name: string, head: HeadMesh): void {
    const { random } = this;
    for (let count = 0; count < RENDERS.each; count++) {
      const pose = { yaw: random.within(RENDERS.yaw), pitch: random.within(RENDERS.pitch), roll: 0 };
      const { picture, landmarks } = renderHead(head, pose, RENDERS.size, random);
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

  private addExample(example: Example): void {
    const { random } = this;
    this.addCrop(example, KEPT.whole, { x: 0, y: 0 });
    if (random.unit() >= TIGHT.share) return;
    const centre = { x: random.within(TIGHT.shift), y: TIGHT.shift + random.within(TIGHT.shift) };
    this.addCrop(example, KEPT.tight + random.within(TIGHT.size), centre);
  }

  /** The crop's size and centre are in boxes. */
  private addCrop(example: Example, size: number, centre: Point): void {
    const { frame } = example;
    const region = headBox({ frame: compose(frame, similarity(size, 0, centre)) });
    const { image, fromImage } = this.pyramid.load(example.image).crop(region, scaleOf(frame) / KEPT.pixels);
    this.examples.push({ ...example, image, frame: compose(fromImage, frame) });
  }

  /** Of the picture that is loaded. */
  private addScene(name: string, face: Affine, crowded: boolean): void {
    const { width, height } = this.pyramid;
    const { image, fromImage } = this.pyramid.crop(
      { x: 0, y: 0, width, height },
      scaleOf(face) / (1.5 * KEPT.pixels),
    );
    this.scenes.push({ name, image, face: compose(fromImage, face), crowded });
  }
}

/** `faces` holds wild/train, aflw/train, muct, imm, pointing04, london and head; `profiles`, what label-profiles.ts wrote. */
export async function readTrainingData(faces: string, profiles: string): Promise<TrainingData> {
  const collector = new Collector();
  await collector.addLabelled('wild', await framesIn(join(faces, 'wild', 'train')));
  await collector.addAflw(await readAflw(faces, 'train'));
  const muct = (await framesIn(join(faces, 'muct'))).filter((_, index) => index % MUCT_STRIDE === 0);
  await collector.addLabelled('studio', [...muct, ...(await framesIn(join(faces, 'imm')))]);
  await collector.addLabelled('turned', await framesIn(join(profiles, 'turned')));
  await collector.addPatterns();
  const labelled = await framesIn(join(profiles, 'pointing04'));
  const labels = new Map(
    labelled.map(({ name, faces: [face] }) => [name, face?.landmarks && truthOf(face.landmarks)]),
  );
  // Straight up or down, no face shows.
  const pointing = (await framesIn(join(faces, 'pointing04'))).filter(
    (frame) => Math.abs(pointingPose(frame).pitch) < 90,
  );
  for (const series of Map.groupBy(pointing, ({ subject, sequence }) => `${subject}/${sequence}`).values())
    await collector.addPointingSeries(series, labels);
  const headOf = await headMaker(faces);
  const sitters = sittersIn(faces).filter((number) => Number(number) < FIRST_UNSEEN_SITTER);
  // The photographs hold hardly a bald profile, and the networks would come to look for hair.
  for (const [index, sitter] of sitters.entries())
    collector.addRenders(sitter, await headOf(sitter, index % 2 === 1));
  return { examples: collector.examples, scenes: collector.scenes };
}
