import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { synthesisOptions } from '../../../src/contracts/synthesis.ts';
import { bu3dfe83 } from '../../../src/core/shapes/database-schemes.ts';
import { runJob } from '../../../src/main/jobs/worker-process.ts';
import { mat5 } from '../../support/databases/mat-writer.ts';
import { openLab } from '../../support/lab.ts';
import { bndOf, mask, objOf, vrmlOf } from '../../support/meshes.ts';
import { scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const { mesh, points, jpeg } = await mask();
const labelled = { 'ann.obj': objOf(mesh), 'ann.jpg': jpeg, 'ann.bnd': bndOf(points) };
const FEW = { yaws: [-45, 80], pitches: [20], size: 128 };

async function render(path: string, options = {}, out = join(scratch(), 'out')) {
  const result = await runJob('synthesise', { path, out, options: synthesisOptions.parse(options) });
  return { ...result, out };
}

test('the thesis’s angles come back as metadata, with the subject and hidden points', async () => {
  const { out, ...result } = await render(join(scratch(labelled), 'ann.obj'), { size: 96 });
  expect(result).toEqual({ meshes: 1, lifted: 0, subjects: 1, images: 45, skipped: [] });
  const { frames, skipped } = await scanAll(out);
  expect([frames.length, skipped]).toEqual([45, []]);
  const frame = frames.find(({ name }) => name === 'ann/ann_y-22.5_p+30.jpg');
  expect(frame).toMatchObject({ subject: 'ann', metadata: { yaw: -22.5, pitch: 30, roll: 0 } });
  const profile = frames.find(({ metadata }) => metadata.yaw === -80 && metadata.pitch === 0);
  expect(profile.faces[0].landmarks).toMatchObject({
    scheme: 'face68',
    hidden: expect.arrayContaining([45]),
  });
});

test('the seed alone decides the files, on any number of threads', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const source = scratch(labelled);
  const files = async (threads: string, seed: number) => {
    vi.stubEnv('LINEAMENT_THREADS', threads);
    const { out } = await render(source, { ...FEW, size: 512, copies: 3, seed });
    return globSync('*/*', { cwd: out })
      .sort()
      .map((name) => readFileSync(join(out, name), 'base64'));
  };
  const first = await files('1', 5);
  expect(new Set(first).size).toBe(7);
  expect(await files('2', 5)).toEqual(first);
  expect((await files('1', 6)).filter((file) => first.includes(file))).toEqual([]);
});

test('reads BU-3DFE, BP4D and zipped BP4D+, and says why it passed over a mesh', async () => {
  const points83 = bu3dfe83.face68!.map((point, i) => [i, ...points[point < 0 ? 29 : point]]);
  const source = scratch({
    'bu/F0001/F0001_NE00WH_F3D.wrl': vrmlOf(mesh, 'C:\\scans\\ATLAS.JPG'),
    'bu/F0001/F0001_NE00WH_RAW.wrl': 'not read',
    'bu/F0001/F0001_NE00WH_F3D.bnd': bndOf(points83),
    'bu/F0001/atlas.jpg': jpeg,
    'bp/M002/T3/0012.obj': objOf(mesh, 'mtllib my skin.mtl\nusemtl b'),
    'bp/M002/T3/my skin.mtl':
      'newmtl a\r\nmap_Kd other.jpg\r\nnewmtl b\r\nmap_Kd -clamp on maps\\skin 1.jpg\r\n',
    'bp/M002/T3/maps/skin 1.jpg': jpeg,
    'plus/2D+3D/F003.zip': zipSync({
      'F003/T1/0001.wrl': Buffer.from(vrmlOf(mesh, '0001.jpg')),
      'F003/T1/0001.jpg': jpeg,
    }),
    'plus/3DFeatures/F003_T1.mat': mat5({
      stereo: { structs: [{ pts_3d: [] }, { pts_3d: points83.map((row) => row.slice(1)) }] },
    }),
    'bare.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
    'lost.obj': objOf(mesh, 'mtllib lost.mtl'),
    'lost.mtl': 'newmtl a\nmap_Kd gone.png',
  });
  const { out, skipped, ...counts } = await render(source, FEW);
  expect(counts).toEqual({ meshes: 3, lifted: 1, subjects: 3, images: 6 });
  expect(skipped.map(({ reason }) => reason).sort()).toEqual([
    expect.stringMatching(/^It has no texture coordinates/),
    expect.stringMatching(/^Its texture "gone.png" is missing/),
  ]);
  const { frames } = await scanAll(out);
  expect(
    frames
      .filter(({ metadata }) => metadata.yaw === 80)
      .map(({ name, faces }) => [name, faces[0].landmarks.scheme]),
  ).toEqual([
    ['F0001/F0001_NE00WH_y+80_p+20.jpg', 'bu3dfe83'],
    ['F003/F003_T1_0001_y+80_p+20.jpg', 'points83'],
    ['M002/M002_T3_0012_y+80_p+20.jpg', 'face68'],
  ]);
});

test('a lone mesh without texture is an error that leaves nothing, and files are not replaced', async () => {
  const out = join(scratch(), 'out');
  await expect(render(scratch({ 'a.obj': objOf(mesh) }), FEW, out)).rejects.toThrow(
    /a\.obj: It names no texture/,
  );
  expect(existsSync(out)).toBe(false);
  const taken = scratch({ 'ann/ann_y-45_p+20.jpg': 'mine' });
  await expect(render(scratch(labelled), FEW, taken)).rejects.toThrow(/already exists/);
  expect(globSync('*/*', { cwd: taken })).toHaveLength(1);
});

test('the library imports the pictures under a new name, and deletes them with their subject', async () => {
  const { api, resultOf, frames } = openLab();
  const request = { path: scratch(labelled), name: 'turned', options: FEW };
  const { folder } = await resultOf(api.datasets.synthesise.mutate(request));
  expect(await frames()).toMatchObject([{ status: 'imported' }, { status: 'imported' }]);
  await expect(resultOf(api.datasets.synthesise.mutate(request))).rejects.toThrow(/already a dataset/);
  await expect(
    resultOf(api.datasets.synthesise.mutate({ ...request, name: 'other', out: folder })),
  ).rejects.toThrow(/not empty/);
  const [subject] = await api.subjects.list.query({ filter: {} });
  await api.subjects.remove.mutate({ subjectId: subject.id });
  expect(globSync('*/*', { cwd: folder })).toEqual([]);
});
