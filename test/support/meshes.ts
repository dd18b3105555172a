import sharp from 'sharp';
import { rotate, rotationOf } from '../../src/core/head-geometry/angles.ts';
import { boundingBox } from '../../src/core/shapes/shape.ts';
import type { TexturedMesh } from '../../src/core/synthesis/meshes/mesh.ts';
import { readRaster } from '../../src/formats/media/read-media.ts';
import { fitFace } from '../../src/worker/synthesis/open-head.ts';
import { franck } from './pictures.ts';

const SIDE = 33;

/**
 * A real photograph on a rounded mask with a nose, in its own pixels, with y up and z toward the viewer.
 * `turn` then lays it another way round.
 */
export async function mask(turn = { yaw: 0, pitch: 0, roll: 0 }) {
  const picture = await readRaster({ path: franck });
  const fit = fitFace(picture)!.landmarks.points;
  const { x: left, y: top, width, height } = boundingBox(fit);
  const place = (x: number, y: number) => {
    const across = (x - left) / width - 0.5;
    const nose = Math.exp(-((Math.hypot(x - fit[60], y - fit[61]) / width / 0.13) ** 2));
    const z = width * (0.22 * nose - 1.6 * across ** 2 + (0.15 * (y - top)) / height);
    return rotate(rotationOf(turn), x, -y, z);
  };
  const grid = Array.from({ length: SIDE * SIDE }, (_, i) => [
    left + width * ((1.2 * (i % SIDE)) / (SIDE - 1) - 0.1),
    top + height * ((1.5 * Math.floor(i / SIDE)) / (SIDE - 1) - 0.4),
  ]);
  const triangles = Uint32Array.from(
    grid.flatMap((_, i) =>
      i % SIDE === SIDE - 1 || i + SIDE >= grid.length
        ? []
        : [i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1],
    ),
  );
  const coordinates = Float64Array.from(
    grid.flatMap(([x, y]) => [(x + 0.5) / picture.width, 1 - (y + 0.5) / picture.height]),
  );
  const mesh: TexturedMesh = {
    vertices: Float64Array.from(grid.flatMap(([x, y]) => place(x, y))),
    triangles,
    texture: { coordinates, triangles },
    picture,
  };
  const points = Array.from({ length: 68 }, (_, i) => place(fit[2 * i], fit[2 * i + 1]));
  return { mesh, points, jpeg: await sharp(franck).jpeg().toBuffer() };
}

function rows(values: ArrayLike<number>, width: number) {
  return Array.from({ length: values.length / width }, (_, i) =>
    Array.from({ length: width }, (_, j) => values[width * i + j]),
  );
}

export function objOf({ vertices, triangles, texture }: TexturedMesh, start = '') {
  return [
    start,
    ...rows(vertices, 3).map((row) => `v ${row.join(' ')}`),
    ...rows(texture.coordinates, 2).map((row) => `vt ${row.join(' ')}`),
    ...rows(triangles, 3).map((row) => `f ${row.map((index) => `${index + 1}/${index + 1}`).join(' ')}`),
  ].join('\n');
}

export function vrmlOf({ vertices, triangles, texture }: TexturedMesh, url: string) {
  return `#VRML V2.0 utf8
Shape { appearance Appearance { texture ImageTexture { url "${url}" } } geometry IndexedFaceSet {
  coord Coordinate { point [ ${vertices.join(' ')} ] }
  coordIndex [ ${rows(triangles, 3)
    .map((row) => `${row.join(' ')} -1`)
    .join(', ')} ]
  texCoord TextureCoordinate { point [ ${texture.coordinates.join(' ')} ] }
} }`;
}

export function bndOf(points: number[][]) {
  return points.map((point) => point.join('\t')).join('\n');
}
