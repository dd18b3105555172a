import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exported, face, frame } from '../../support/exporting.ts';
import { JPEG, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

/** The folder that .ci/install-readers fills. Where it is named, a reader that is absent fails its test. */
const READERS = process.env.LINEAMENT_READERS;
const ENVIRONMENTS = { dlib: 'dlib', pycocotools: 'dlib', menpo: 'menpo' };
const NAMES = ['R&D/a.jpg', "O'Neil &amp; 样本.jpg", 'say "ah".jpg'];
const POINTS = Array.from({ length: 68 }, (_, i) => [2 + (i % 9) * 4.123456, 3 + Math.floor(i / 9) * 3.25]);

const pythonOf = (reader) => (READERS ? join(READERS, ENVIRONMENTS[reader], 'bin/python') : 'python3');

function mayBeSkipped(reader) {
  const probe = `import importlib.util, sys; sys.exit(not importlib.util.find_spec('${reader}'))`;
  return !READERS && spawnSync(pythonOf(reader), ['-c', probe]).status !== 0;
}

function readWith(reader, ...paths) {
  const script = join(import.meta.dirname, 'real-readers.py');
  return JSON.parse(execFileSync(pythonOf(reader), [script, reader, ...paths], { stdio: 'pipe' }).toString());
}

/** The first picture has a prediction, and the others a person's label. */
function lab(names = NAMES) {
  const folder = scratch(Object.fromEntries(names.map((name) => [name, JPEG])));
  const labelled = face(POINTS.flat(), { scheme: 'face68', hidden: [1] });
  const frames = names.map((name, i) => ({
    ...frame(folder, name, [i === 0 ? { ...labelled, confidence: 0.03 } : labelled]),
    status: i === 0 ? 'predicted' : 'approved',
    author: 'R&D <lab>',
  }));
  return { folder, frames };
}

const predicted = async (path) =>
  (await scanAll(path)).frames.filter(({ status }) => status === 'predicted').map(({ name }) => name);

test.skipIf(mayBeSkipped('dlib'))(
  'dlib trains on an imglab export, and keeps the mark when it saves it',
  async () => {
    const { folder, frames } = lab();
    const { out } = await exported(frames, 'imglab', folder);
    const saved = join(folder, 'saved.xml');
    expect(readWith('dlib', out, saved)).toEqual(
      frames.map(() => POINTS.map((point) => point.map(Math.round))),
    );
    expect((await scanAll(out)).frames.filter(({ faces }) => faces.length === 1)).toHaveLength(3);
    expect(await predicted(saved)).toEqual([NAMES[0]]);
  },
);

test.skipIf(mayBeSkipped('pycocotools'))('pycocotools reads a COCO export', async () => {
  const { folder, frames } = lab();
  const seen = readWith('pycocotools', (await exported(frames, 'coco', folder)).out);
  const keypoints = POINTS.flatMap(([x, y], i) => [expect.closeTo(x, 5), y, i === 1 ? 1 : 2]);
  expect(seen).toMatchObject(
    NAMES.map((file_name) => ({ image: { file_name, width: 40, height: 30 }, names: 68, keypoints })),
  );
  expect(seen.map(({ status, score }) => [status, score])).toEqual([
    ['predicted', 0.03],
    ['approved', undefined],
    ['approved', undefined],
  ]);
});

test.skipIf(mayBeSkipped('menpo'))(
  'menpo reads .pts and LJSON exports, which stay marked when it saves them',
  async () => {
    const { folder, frames } = lab(['a.jpg']);
    const outs = [(await exported(frames, 'pts', folder)).out, (await exported(frames, 'ljson', folder)).out];
    const files = [join(outs[0], 'a.pts'), join(outs[1], 'a.ljson')];
    const written = files.map((file) => readFileSync(file, 'utf8'));
    const points = POINTS.map((point) => point.map((value) => expect.closeTo(value, 4)));
    expect(readWith('menpo', ...files)).toEqual([points, points]);
    for (const [i, out] of outs.entries()) {
      expect(readFileSync(files[i], 'utf8')).not.toBe(written[i]);
      expect(await predicted(out)).toEqual(['a.jpg']);
    }
  },
);
