import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import type { GreyImage } from '../src/core/records/frame.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { boundingBox, distance, pointAt, type Shape } from '../src/core/shapes/shape.ts';
import { Tracker } from '../src/core/tracking/tracker.ts';
import { frameSignature } from '../src/core/tracking/video/frame-signature.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { pipelineOf } from '../src/formats/media/still.ts';
import { countVideoFrames } from '../src/formats/media/video.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { TALKING_HEAD } from '../test/support/fake-camera.ts';
import { filmed } from '../test/support/filmed.ts';
import { defaultModel, lineament, scratchFolder } from './command.ts';
import { peer } from './peers.ts';
import { atLeast, atMost, mean, median, type BenchRow } from './row.ts';

/** The frames before were used to choose the filter's constants. */
const FIRST_SCORED = 1500;
const STILL_SHARE = 0.1;
/** Frames to either side that must be still too, and within which a blink is looked at. */
const AROUND = 5;
const POINTS = span(0, 67);
const LIDS = [
  [37, 41],
  [38, 40],
  [43, 47],
  [44, 46],
] as const;

interface Fits {
  followed: Shape;
  single: Shape;
}

function eyeDistance(shape: Shape): number {
  return distance(pointAt(shape, 36), pointAt(shape, 45));
}

function apart(a: Shape, b: Shape): number {
  return mean(POINTS.map((point) => distance(pointAt(a, point), pointAt(b, point)))) / eyeDistance(b);
}

function opening(shape: Shape): number {
  return (
    mean(LIDS.map(([upper, lower]) => pointAt(shape, lower).y - pointAt(shape, upper).y)) / eyeDistance(shape)
  );
}

function bothWays(): (image: GreyImage, first: boolean) => Fits {
  const kernels = loadKernels();
  const pyramid = new Pyramid(kernels);
  const tracker = new Tracker(kernels, loadDetector(kernels), openModel(defaultModel()), {
    wanted: 'largest',
  });
  return (image, first) => {
    const warped = unwarped(pyramid.load(image));
    const [followed, single] = [{ slot: 0, first, signature: frameSignature(image) }, undefined].map(
      (video) => tracker.track(warped, { boxes: [], video })[0]!.landmarks.points,
    );
    return { followed: followed!, single: single! };
  };
}

/** The mean change of the pixels on a face. */
function changeOn(shape: Shape, before: GreyImage, after: GreyImage): number {
  const { x, y, width, height } = boundingBox(shape);
  const changes: number[] = [];
  for (let row = Math.max(0, Math.round(y)); row < Math.min(after.height, y + height); row += 2) {
    for (let at = row * after.width + Math.round(x), end = at + width; at < end; at += 2)
      changes.push(Math.abs(after.pixels[at]! - before.pixels[at]!));
  }
  return mean(changes);
}

/** When, between frames, the eyes pass `level` on the way from their most shut frame. */
function crossing(openings: number[], shut: number, level: number, step: 1 | -1): number {
  let frame = shut + step;
  while (openings[frame]! < level) frame += step;
  return frame - (step * (openings[frame]! - level)) / (openings[frame]! - openings[frame - step]!);
}

function* blinkRows(fits: Fits[]): Generator<BenchRow> {
  const single = fits.map((fit) => opening(fit.single));
  const followed = fits.map((fit) => opening(fit.followed));
  const open = median(single);
  const blinks = span(AROUND, fits.length - AROUND - 1).filter((frame) => {
    const near = single.slice(frame - AROUND, frame + AROUND + 1);
    const halfShut = (open + single[frame]!) / 2;
    return (
      single[frame]! < 0.7 * open &&
      single[frame] === Math.min(...near) &&
      Math.min(near[0]!, near.at(-1)!) > halfShut
    );
  });
  const lags = blinks.flatMap((frame) =>
    ([-1, 1] as const).map((step) => {
      const level = (open + single[frame]!) / 2;
      return crossing(followed, frame, level, step) - crossing(single, frame, level, step);
    }),
  );
  yield atMost(`Video: lag on ${blinks.length} blinks`, mean(lags.map(Math.abs)), 'frames', 0.1);
  const depth = mean(blinks.map((frame) => (open - followed[frame]!) / (open - single[frame]!)));
  yield atLeast('Video: depth of blinks against frame by frame', 100 * depth, '%', 95);
}

/** Following against frame-by-frame fitting, on the talking head and on generated clips. */
export async function* benchSmoothing(): AsyncGenerator<BenchRow> {
  const fit = bothWays();
  const fits: Fits[] = [];
  const changes: number[] = [];
  let last: GreyImage | undefined;
  for (const frame of span(FIRST_SCORED, (await countVideoFrames(TALKING_HEAD)) - 1)) {
    const image = await readGrey({ path: TALKING_HEAD, frame });
    fits.push(fit(image, !last));
    changes.push(last ? changeOn(fits.at(-1)!.single, last, image) : Infinity);
    last = image;
  }
  const motion = (frame: number): number => Math.max(...changes.slice(frame - AROUND, frame + AROUND));
  const still = span(AROUND, fits.length - AROUND)
    .sort((a, b) => motion(a) - motion(b))
    .slice(0, STILL_SHARE * fits.length);
  const jitter = (way: keyof Fits): number =>
    mean(still.map((frame) => apart(fits[frame]![way], fits[frame - 1]![way])));
  yield { name: 'Video: jitter frame by frame', value: 100 * jitter('single'), unit: '%' };
  yield atMost('Video: jitter against frame by frame', jitter('followed') / jitter('single'), 'x', 0.5);
  yield* blinkRows(fits);

  const errors = span(0, 5).flatMap((person) => {
    const shoot = filmed(person, 256);
    return span(0, 99).map((frame) => {
      const { image, labels } = shoot(frame);
      const { followed, single } = fit(image, frame === 0);
      return { followed: apart(followed, labels), single: apart(single, labels) };
    });
  });
  const error = (way: keyof Fits): number => 100 * mean(errors.map((frame) => frame[way]));
  yield atMost(
    'Video: NME on generated clips, against frame by frame',
    error('followed'),
    '%',
    error('single'),
  );
}

/** Ours is the whole command. dlib's time omits loading its models, and it reads uncompressed frames. */
export async function* benchVideoSpeed(): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  const frames = await countVideoFrames(TALKING_HEAD);
  const files: { file: string }[] = [];
  const started = performance.now();
  const kept: GreyImage[] = [];
  for (let frame = 0; frame < frames; frame++) {
    const image = await readGrey({ path: TALKING_HEAD, frame });
    if (frame % 16 === 0) kept.push(image);
  }
  yield { name: 'Video: decoding alone', value: (performance.now() - started) / frames, unit: 'ms' };
  for (const image of kept) {
    const file = join(folder.path, `${files.length}.png`);
    await pipelineOf({ ...image, channels: 1 })
      .png({ compressionLevel: 0 })
      .toFile(file);
    files.push({ file });
  }
  const { milliseconds } = peer('process', files);
  const track = (input: string): ReturnType<typeof lineament> =>
    lineament('track', input, '--out', join(folder.path, 'out.csv'), '--overwrite');
  const one = await track(TALKING_HEAD);
  const own = (1000 * one.seconds) / frames;
  yield { name: 'dlib: a frame of video', value: milliseconds, unit: 'ms' };
  yield { name: 'Video: file to landmarks', value: own, unit: 'ms' };
  yield atLeast('Video: file to landmarks against dlib', milliseconds / own, 'x', 10);
  yield {
    name: 'Video: the same in CPU time',
    value: (milliseconds * frames) / (1000 * one.cpuSeconds),
    unit: 'x',
  };

  const videos = join(folder.path, 'videos');
  mkdirSync(videos);
  for (const copy of span(1, 4)) copyFileSync(TALKING_HEAD, join(videos, `${copy}.mp4`));
  const { cpuSeconds, seconds } = await track(videos);
  yield { name: 'Video: cores that four videos keep busy', value: cpuSeconds / seconds, unit: '' };
}
