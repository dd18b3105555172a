import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rotate } from '../../src/core/head-geometry/angles.ts';
import { clamp } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import { invert, transformShape } from '../../src/core/shapes/affine.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { fitSimilarity } from '../../src/core/shapes/procrustes.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { pointAt, type Point } from '../../src/core/shapes/shape.ts';
import { axesOf, type HeadMesh } from '../../src/core/synthesis/meshes/head.ts';
import { normalsOf } from '../../src/core/synthesis/meshes/mesh.ts';
import { MeshRenderer } from '../../src/core/synthesis/meshes/mesh-renderer.ts';
import { minus, plus, vectorAt, type Vector } from '../../src/core/synthesis/meshes/vector.ts';
import { shapeOf } from '../../src/core/synthesis/portraits/portrait.ts';
import { parsePts } from '../../src/formats/labels/pts.ts';
import { readRaster } from '../../src/formats/media/read-media.ts';
import { openHead } from '../../src/worker/synthesis/open-head.ts';
import { labelsOf } from '../portraits/london-mesh.ts';
import { atlasOf } from './atlas.ts';
import { mapPoints, randomRelief, warpBetween } from './reshape.ts';
import { textured, hairAt } from './texture.ts';

/** How far the London Set's camera is taken to stand, in eye distances. */
const CAMERA_DISTANCE = 16;
const HAIRLINE = span(134, 144);

function inPerspective([x, y, z]: Vector): [number, number] {
  return [x / (1 + z / CAMERA_DISTANCE), y / (1 + z / CAMERA_DISTANCE)];
}

/** The scan in `faces/head`, with 68 lifted landmarks. */
export function scannedHead(faces: string): Promise<HeadMesh> {
  return openHead({ path: join(faces, 'head', 'head.obj'), subject: 'head', name: 'head' });
}

/** The numbers of the people in `faces/london`, such as `001`. */
export function sittersIn(faces: string): string[] {
  const names = readdirSync(join(faces, 'london')).sort();
  return names.filter((name) => name.endsWith('_03.pts')).map((name) => name.slice(0, -'_03.pts'.length));
}

/**
 * Makes a head of each sitter of the Face Research Lab London Set (DeBruine and Jones, CC BY 4.0): Lee
 * Perry-Smith's scan (CC BY 3.0), reshaped to their landmarks, varied in depth and textured from their photograph.
 */
export async function headMaker(
  faces: string,
): Promise<(sitter: string, isBald?: boolean) => Promise<HeadMesh>> {
  const { renderer, axes, landmarks } = await scannedHead(faces);
  const upright = (point: Vector): Vector =>
    plus([0, 0, 0], rotate(axes.rotation, ...minus(point, axes.origin)), 1 / axes.unit);
  const scan = { ...renderer.mesh, vertices: mapPoints(renderer.mesh.vertices, upright) };
  const scanPoints = mapPoints(landmarks.points, upright);
  const scanShape = Float64Array.from(
    span(0, 67).flatMap((point) => inPerspective(vectorAt(scanPoints, point))),
  );
  const scanNormals = normalsOf(scan).normals;
  const atlas = atlasOf(scan);

  return async (sitter, isBald = false) => {
    const stem = join(faces, 'london', `${sitter}_03`);
    const london = parsePts(readFileSync(`${stem}.pts`, 'utf8'));
    const photo = await readRaster({ path: `${stem}.jpg` });
    const random = new Random(Number(sitter));
    const labels = shapeOf(labelsOf(london));
    const toPhoto = fitSimilarity(scanShape, labels);
    const wanted = transformShape(invert(toPhoto), labels);
    const relief = randomRelief(scanPoints, random);
    const points = mapPoints(scanPoints, (point, i) => {
      const [{ x, y }, z] = [pointAt(wanted, i), relief(point)[2]];
      return [x * (1 + z / CAMERA_DISTANCE), y * (1 + z / CAMERA_DISTANCE), z];
    });
    const warp = warpBetween(mapPoints(scanPoints, relief), points);

    const [length, thickness] = [0.55 + 0.6 * random.unit() ** 2, 0.03 + 0.17 * random.unit()];
    const hair = span(0, scan.vertices.length / 3 - 1).map((i) =>
      isBald ? 0 : hairAt(vectorAt(scan.vertices, i), length),
    );
    const vertices = mapPoints(scan.vertices, (point, i) => {
      const height = clamp(0.3 - point[1], 0.3, 1);
      return warp(relief(plus(point, vectorAt(scanNormals, i), thickness * height * hair[i]!)));
    });
    const pixelOf = (point: Vector): Point =>
      pointAt(transformShape(toPhoto, Float64Array.from(inPerspective(point))), 0);
    const portrait = {
      photo,
      pixelOf,
      centre: pointAt(labels, 27),
      hairline: HAIRLINE.map((point) => pointAt(london, point)),
    };
    const { normals } = normalsOf({ ...scan, vertices });
    const picture = textured(atlas, { vertices, normals, landmarks: points, hair, isBald }, portrait, random);
    const own = { scheme: face68.id, points };
    return { renderer: new MeshRenderer({ ...scan, vertices, picture }), landmarks: own, axes: axesOf(own)! };
  };
}
