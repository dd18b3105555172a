import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readTexturedMesh } from '../../../src/formats/meshes/read-mesh.ts';
import { bu3dfeFiles, scanVertices } from '../../support/databases/bu3dfe.ts';
import { pointsOf } from '../../support/databases/common.ts';
import { scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

test('places the points on the frontal picture and names the mesh', async () => {
  const { frames } = await scanAll(scratch(bu3dfeFiles(['M0044_SU04AE'])));
  expect(frames).toMatchObject([{ name: 'M0044/M0044_SU04AE_F2D.bmp', subject: 'M0044' }]);
  const [frame] = frames;
  expect(frame.metadata).toMatchObject({ expression: 'surprise', level: 4, sex: 'male', ancestry: 'AE' });
  expect(frame.faces[0].landmarks!.scheme).toBe('bu3dfe83');
  const expected = scanVertices.slice(2).flatMap(([x, y]) => [255.5 + 2 * x, 259.5 - 2 * y]);
  expect(pointsOf(frame)).toEqual(expected.map((value) => expect.closeTo(value, 6)));
  const mesh = await readTexturedMesh(
    { path: join(dirname(frame.media.path), String(frame.metadata!.mesh)) },
    {},
  );
  expect([...mesh.vertices]).toEqual(scanVertices.flat());
});

test('says which file of a scan is missing or does not belong', async () => {
  const files = bu3dfeFiles();
  delete files['F0001/F0001_AN01WH_F3D.wrl'];
  delete files['F0001/F0001_NE00WH_F2D.bmp'];
  files['M0044/M0044_SU04AE_F3D.bnd'] = '0 500 0 0\n'.repeat(83);
  const { frames, skipped } = await scanAll(scratch(files));
  expect(frames.map(({ faces }) => faces)).toEqual([[], []]);
  expect(skipped.map(({ reason }) => reason)).toEqual([
    'Its points cannot be placed without F0001_AN01WH_F3D.wrl.',
    'There is no picture F0001_NE00WH_F2D.bmp.',
    'Point 0 lies off the mesh, so the two files are not of one scan.',
  ]);
});
