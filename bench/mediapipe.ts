/** Prints MediaPipe's times beside ours, and its NME on wild/test from the supplied boxes, as JSON. */
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { valueAt } from '../src/core/image/texture.ts';
import {
  invert,
  similarity,
  transformPoint,
  transformShape,
  type Affine,
} from '../src/core/shapes/affine.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { fitSimilarity } from '../src/core/shapes/procrustes.ts';
import {
  boundingBox,
  boxCentre,
  longerSide,
  pointAt,
  type Box,
  type Shape,
} from '../src/core/shapes/shape.ts';
import { readRaster } from '../src/formats/media/read-media.ts';
import type { Raster } from '../src/formats/media/raster.ts';
import { INPUT_SIDE, meshOf } from './mediapipe-network.ts';
import { nmeOf } from './nme.ts';
import type { BesideMediaPipe } from './one-face.ts';
import { cpuMillisecondsOnce, mean } from './row.ts';
import { singleFaces } from './single-faces.ts';
import { readWild, type WildFace } from './wild.ts';

const PASSES = 20;
const WARM_UP_ROUNDS = 10;
const ROUNDS = 40;
/** As in MediaPipe's graph: the crop is this much larger than the face, and levels these two eye corners. */
const CROP = { scale: 1.5, corners: [33, 263] } as const;
/** The mapping to 68 points learns from every second training face, and a fifth of those choose its ridge. */
const RIDGES = [0.001, 0.01, 0.1];

interface Example {
  /** Both are in the units of the first training face's mesh, at a size of 1. */
  mesh: Shape;
  label: Shape;
}

async function meshIn(picture: Raster, box: Box, angle: number): Promise<Shape> {
  const centred = similarity((CROP.scale * longerSide(box)) / INPUT_SIDE, angle, boxCentre(box));
  const toImage: Affine = {
    ...centred,
    ...transformPoint(centred, { x: -INPUT_SIDE / 2, y: -INPUT_SIDE / 2 }),
  };
  const pixels = new Float32Array(3 * INPUT_SIDE ** 2);
  for (let i = 0; i < INPUT_SIDE ** 2; i++) {
    const { x, y } = transformPoint(toImage, {
      x: (i % INPUT_SIDE) + 0.5,
      y: Math.floor(i / INPUT_SIDE) + 0.5,
    });
    for (let channel = 0; channel < 3; channel++)
      pixels[3 * i + channel] = valueAt(picture, x, y, channel % picture.channels) / 255;
  }
  return transformShape(
    toImage,
    Float64Array.from(await meshOf(pixels)).filter((_, i) => i % 3 < 2),
  );
}

/** The second pass is cropped by the first one's points, as each frame of a video is. */
async function fit({ frame, box }: WildFace): Promise<Example> {
  const picture = await readRaster(frame.media);
  const first = await meshIn(picture, box, 0);
  const [left, right] = [pointAt(first, CROP.corners[0]), pointAt(first, CROP.corners[1])];
  const mesh = await meshIn(picture, boundingBox(first), Math.atan2(right.y - left.y, right.x - left.x));
  return { mesh, label: frame.faces[0]!.landmarks!.points };
}

function aligned(examples: Example[], reference: Shape): Example[] {
  return examples.map(({ mesh, label }) => {
    const toReference = invert(fitSimilarity(reference, mesh));
    return { mesh: transformShape(toReference, mesh), label: transformShape(toReference, label) };
  });
}

/** For each ridge, the NME after a regression from mesh to label, so that MediaPipe's own point layout costs nothing. */
function errorsOf(training: Example[], scored: Example[], ridges: number[]): number[] {
  const matrixOf = (examples: Example[], part: keyof Example): Matrix =>
    new Matrix(examples.map((one) => one[part]));
  const [meshes, labels] = [matrixOf(training, 'mesh'), matrixOf(training, 'label')];
  const [meanMesh, meanLabel] = [meshes.mean('column'), labels.mean('column')];
  const inputs = meshes.subRowVector(meanMesh).transpose();
  const [gram, products] = [inputs.mmul(meshes), inputs.mmul(labels.subRowVector(meanLabel))];
  return ridges.map((ridge) => {
    const weights = new CholeskyDecomposition(Matrix.eye(gram.rows, gram.rows, ridge).add(gram)).solve(
      products,
    );
    const mapped = matrixOf(scored, 'mesh').subRowVector(meanMesh).mmul(weights).addRowVector(meanLabel);
    return mean(scored.map(({ label }, i) => nmeOf(label, Float64Array.from(mapped.getRow(i)), face68)));
  });
}

/** The sides take turns, since a shared computer's speed changes from one second to the next. */
async function timedInTurns(faces: string): Promise<Omit<BesideMediaPipe, 'nme'>> {
  const { ways } = await singleFaces(faces);
  // A dense network takes as long whatever it is shown.
  const grey = new Float32Array(3 * INPUT_SIDE ** 2).fill(0.5);
  const passes = async (): Promise<number> => {
    for (let pass = 0; pass < PASSES; pass++) await meshOf(grey);
    return PASSES;
  };
  const times: Record<string, number[]> = {};
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [name, work] of Object.entries({ pass: passes, ...ways })) {
      let count = 0;
      const time = await cpuMillisecondsOnce(async () => (count = await work()));
      if (round >= 0) (times[name] ??= []).push(time / count);
    }
  }
  const { pass, ...own } = times;
  return { pass: pass!, own };
}

const faces = process.argv[2]!;
const times = await timedInTurns(faces);
const fitted = await Array.fromAsync(
  (await readWild(faces, 'train')).filter((_, i) => i % 2 === 0),
  fit,
);
const reference = fitted[0]!.mesh.map((value) => value / longerSide(boundingBox(fitted[0]!.mesh)));
const training = aligned(fitted, reference);
const { learnt, held } = Object.groupBy(training, (_, i) => (i % 5 === 0 ? 'held' : 'learnt'));
const tried = errorsOf(learnt!, held!, RIDGES);
const test = aligned(await Array.fromAsync(await readWild(faces, 'test'), fit), reference);
const [nme] = errorsOf(training, test, [RIDGES[tried.indexOf(Math.min(...tried))]!]);
console.log(JSON.stringify({ ...times, nme }));
