import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { mapPoints } from '../scripts/heads/reshape.ts';
import { headMaker, sittersIn } from '../scripts/heads/varied-heads.ts';
import { writeMesh } from '../scripts/heads/write-mesh.ts';
import type { SynthesisResult } from '../src/contracts/synthesis.ts';
import { InputError } from '../src/core/errors.ts';
import { DEGREE, rotate, rotationOf } from '../src/core/head-geometry/angles.ts';
import { Random } from '../src/core/random.ts';
import { span } from '../src/core/shapes/scheme.ts';
import { landmarkHead } from '../src/core/synthesis/meshes/back-project.ts';
import type { HeadMesh } from '../src/core/synthesis/meshes/head.ts';
import type { TexturedMesh } from '../src/core/synthesis/meshes/mesh.ts';
import { MeshRenderer } from '../src/core/synthesis/meshes/mesh-renderer.ts';
import { chained, inverseOf, minus, vectorAt } from '../src/core/synthesis/meshes/vector.ts';
import { fitFace } from '../src/worker/synthesis/open-head.ts';
import { lineament, scratchFolder } from './command.ts';
import { atLeast, median, type BenchRow } from './row.ts';

const HEADS = 24;
const IMAGES_A_SECOND = 100;
const INNER_POINTS = span(17, 67);

/** Splits each triangle into four. */
function split(points: Float64Array, triangles: Uint32Array, width: number): [Float64Array, Uint32Array] {
  const values = [...points];
  const middles = new Map<number, number>();
  const middle = (a: number, b: number): number => {
    const edge = Math.min(a, b) * points.length + Math.max(a, b);
    if (!middles.has(edge)) {
      middles.set(edge, values.length / width);
      for (let i = 0; i < width; i++) values.push((points[width * a + i]! + points[width * b + i]!) / 2);
    }
    return middles.get(edge)!;
  };
  const corners = span(0, triangles.length / 3 - 1).flatMap((t) => {
    const [a, b, c] = vectorAt(triangles, t);
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    return [a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca];
  });
  return [Float64Array.from(values), Uint32Array.from(corners)];
}

/** As dense as a scan of BP4D, and with the usual axes. */
function denser({ vertices, triangles, texture, picture }: TexturedMesh): TexturedMesh {
  const [points, corners] = split(vertices, triangles, 3);
  const [coordinates, textureCorners] = split(texture.coordinates, texture.triangles, 2);
  return {
    vertices: mapPoints(points, ([x, y, z]) => [x, -y, -z]),
    triangles: corners,
    texture: { coordinates, triangles: textureCorners },
    picture,
  };
}

/** Turns a head any way round, and lifts its landmarks again. Undefined if no face is found. */
function liftingError(
  { renderer, landmarks, axes }: HeadMesh,
  random: Random,
): { points: number; front: number } | undefined {
  const turn = rotationOf({
    yaw: Math.asin(random.within(1)) / DEGREE,
    pitch: random.within(180),
    roll: random.within(180),
  });
  const turned = (points: Float64Array): Float64Array => mapPoints(points, (point) => rotate(turn, ...point));
  try {
    const lifted = landmarkHead(
      new MeshRenderer({ ...renderer.mesh, vertices: turned(renderer.mesh.vertices) }),
      fitFace,
    );
    const truth = turned(landmarks.points);
    const gaps = INNER_POINTS.map((point) =>
      Math.hypot(...minus(vectorAt(lifted.landmarks.points, point), vectorAt(truth, point))),
    );
    const off = chained(inverseOf(axes.rotation), chained(turn, lifted.axes.rotation));
    return {
      points: (100 * gaps.reduce((sum, gap) => sum + gap)) / gaps.length / axes.unit,
      front: Math.acos((off[0] + off[4] + off[8] - 1) / 2) / DEGREE,
    };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export async function* benchLifting(faces: string): AsyncGenerator<BenchRow> {
  const headOf = await headMaker(faces);
  const errors = [];
  for (const sitter of sittersIn(faces).slice(-HEADS))
    errors.push(liftingError(await headOf(sitter), new Random(1, Number(sitter))));
  const found = errors.filter((error) => error !== undefined);
  const fronts = found.map(({ front }) => front);
  yield { name: `Faces found, of ${HEADS} heads turned at random`, value: found.length, unit: 'heads' };
  yield {
    name: 'Lifted inner points, median 3D error in eye distances',
    value: median(found.map(({ points }) => points)),
    unit: '%',
  };
  yield { name: 'Error of the front, median', value: median(fronts), unit: '°' };
  yield { name: 'Error of the front, worst', value: Math.max(...fronts), unit: '°' };
}

export async function* benchSynthesis(faces: string): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  const [labelled, dense, out] = ['labelled', 'dense', 'out'].map((name) => join(folder.path, name)) as [
    string,
    string,
    string,
  ];
  for (const path of [labelled, dense]) mkdirSync(path);
  const headOf = await headMaker(faces);
  for (const sitter of sittersIn(faces).slice(0, HEADS)) {
    const { renderer, landmarks } = await headOf(sitter);
    await writeMesh(join(labelled, sitter), renderer.mesh, landmarks.points);
    await writeMesh(join(dense, sitter), denser(renderer.mesh));
  }
  const runs = [
    ['one scan, 20 copies of each pose', join(faces, 'head'), '--copies', '20'],
    [`${HEADS} meshes of 18,000 triangles`, labelled],
    [`${HEADS} meshes of 71,000 triangles, without landmarks`, dense],
  ];
  for (const [name, ...input] of runs) {
    const { result, cpuSeconds } = await lineament<SynthesisResult>(
      'synthesise',
      ...input,
      '--out',
      out,
      '--overwrite',
    );
    yield atLeast(
      `Synthesis at 256 px: ${name}`,
      result.images / cpuSeconds,
      'images a CPU second',
      IMAGES_A_SECOND,
    );
  }
}
