import { writeFileSync } from 'node:fs';
import type { TexturedMesh } from '../../src/core/synthesis/meshes/mesh.ts';
import { pipelineOf } from '../../src/formats/media/still.ts';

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

/** Writes STEM.obj, its RGB texture as STEM.jpg, and any landmarks as STEM.bnd. */
export async function writeMesh(stem: string, mesh: TexturedMesh, landmarks?: Float64Array): Promise<void> {
  const { width, height, pixels } = mesh.picture;
  writeFileSync(`${stem}.obj`, objOf(mesh));
  if (landmarks) writeFileSync(`${stem}.bnd`, numberRows(landmarks, 3));
  await pipelineOf({ width, height, channels: 3, pixels: new Uint8Array(pixels) })
    .jpeg({ quality: 92 })
    .toFile(`${stem}.jpg`);
}
