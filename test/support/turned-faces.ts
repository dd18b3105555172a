import sharp from 'sharp';
import { lifted, MEAN_SOLID, placeSolid } from '../../scripts/profiles/shapes-3d.ts';
import { rotationOf } from '../../src/core/head-geometry/angles.ts';
import { project } from '../../src/core/head-geometry/rigid-fit.ts';
import { triangulate } from '../../src/core/image/piecewise-affine.ts';
import { Random } from '../../src/core/random.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { renderHead } from '../../src/core/synthesis/meshes/head.ts';
import { MeshRenderer } from '../../src/core/synthesis/meshes/mesh-renderer.ts';
import { plus, vectorAt } from '../../src/core/synthesis/meshes/vector.ts';
import { formatLjson } from '../../src/formats/labels/ljson.ts';
import { greyOf } from '../../src/formats/media/raster.ts';
import { readRaster } from '../../src/formats/media/read-media.ts';
import { fitFace } from '../../src/worker/synthesis/open-head.ts';
import { franck } from './pictures.ts';

const LEVEL = { yaw: 0, pitch: 0, roll: 0 };

const picture = await readRaster({ path: franck });
const label = fitFace(picture)!.landmarks.points;
const fit = placeSolid(MEAN_SOLID, label);
const seen = lifted(label, MEAN_SOLID, fit);
// The photograph shows one cheek better than the other, so that half serves for both.
const points = seen.map((value, i) => {
  const [point, axis] = [Math.floor(i / 3), i % 3];
  return MEAN_SOLID[3 * point] > 0 ? (axis ? 1 : -1) * seen[3 * face68.mirror[point] + axis] : value;
});
const forehead = span(17, 26).flatMap((point) => plus(vectorAt(points, point), [0, -0.55, 0.15]));
const back = span(0, 16).flatMap((point) => {
  const [x, y, z] = vectorAt(points, point);
  return [1.04 * x, 1.04 * y, z + 0.7];
});
const vertices = Float64Array.of(...points, ...forehead, ...back);
const flat = project(vertices, { pose: LEVEL, scale: 1, x: 0, y: 0 });
const triangles = Uint32Array.from(triangulate(flat).flat());
const folded = vertices.map((value, i) => (i % 3 ? value : -Math.abs(value)));
const coordinates = project(folded, fit).map((value, i) =>
  i % 2 ? 1 - value / picture.height : value / picture.width,
);
const head = {
  renderer: new MeshRenderer({ vertices, triangles, texture: { coordinates, triangles }, picture }),
  axes: { rotation: rotationOf(LEVEL), origin: vectorAt(points, 27), unit: 1 },
  landmarks: { scheme: 'face68', points },
};

/** A real photograph on a coarse head through its own landmarks. With a seed, the light and the background vary. */
export function turnedFace(yaw: number, seed?: number) {
  const random = seed === undefined ? undefined : new Random(seed);
  const { picture, landmarks } = renderHead(
    head,
    { ...LEVEL, yaw, pitch: random?.within(8) ?? 0 },
    176,
    random,
  );
  return { image: greyOf(picture), landmarks, ...landmarks };
}

/** A labelled picture for each yaw, as files by name. */
export async function turnedFiles(yaws: number[], seed?: number) {
  const files: Record<string, string | Uint8Array> = {};
  for (const [i, yaw] of yaws.entries()) {
    const { image, landmarks } = turnedFace(yaw, seed && seed + i);
    files[`${i}.png`] = await sharp(image.pixels, { raw: { ...image, channels: 1 } })
      .png()
      .toBuffer();
    files[`${i}.ljson`] = formatLjson({ faces: [{ landmarks }] });
  }
  return files;
}
