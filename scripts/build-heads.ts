// Writes a textured head with 3D landmarks for each sitter of the London Set, for `lineament synthesise`:
//   node --conditions=lineament-source scripts/build-heads.ts FACES OUT [COUNT]
// FACES holds head/head.obj and london/.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TexturedMesh } from '../src/core/meshes/mesh.ts';
import { pipelineOf } from '../src/formats/media/still.ts';
import { headMaker, sittersIn } from './heads/varied-heads.ts';

function rows(values: ArrayLike<number>, width: number, cell: (at: number) => string, keyword = ''): string {
  const row = (_: unknown, index: number): string =>
    `${keyword}${Array.from({ length: width }, (_, i) => cell(width * index + i)).join(' ')}\n`;
  return Array.from({ length: values.length / width }, row).join('');
}

function numberRows(values: Float64Array, width: number, keyword?: string): string {
  return rows(values, width, (at) => values[at]!.toFixed(4), keyword);
}

function objOf({ vertices, triangles, texture }: TexturedMesh): string {
  const corner = (at: number): string => `${triangles[at]! + 1}/${texture.triangles[at]! + 1}`;
  return (
    numberRows(vertices, 3, 'v ') +
    numberRows(texture.coordinates, 2, 'vt ') +
    rows(triangles, 3, corner, 'f ')
  );
}

const [faces, out, count = 'Infinity'] = process.argv.slice(2);
if (!faces || !out) throw new Error('Give the folder of faces, and the folder to write.');
mkdirSync(out, { recursive: true });
const headOf = await headMaker(faces);
for (const sitter of sittersIn(faces).slice(0, Number(count))) {
  const { renderer, landmarks } = await headOf(sitter);
  const { width, height, pixels } = renderer.mesh.picture;
  const stem = join(out, `london-${sitter}`);
  writeFileSync(`${stem}.obj`, objOf(renderer.mesh));
  writeFileSync(`${stem}.bnd`, numberRows(landmarks.points, 3));
  await pipelineOf({ width, height, channels: 3, pixels: new Uint8Array(pixels) })
    .jpeg({ quality: 92 })
    .toFile(`${stem}.jpg`);
}
