import { cpSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { sendLabel } from '../../../support/editing.ts';
import { addFrames, cli, face, faceJson, openLab } from '../../../support/lab.ts';
import { JPEG, photo } from '../../../support/scanning.ts';
import { scratch } from '../../../support/scratch.ts';

const pts = (x: number) => `${x + 1} ${x + 1}\n${x + 11} ${x + 11}\n`;

async function imported(files) {
  const lab = openLab();
  const root = scratch(files);
  const again = (path = root, options = {}) =>
    lab.resultOf(lab.api.datasets.import.mutate({ path, name: 'set', options }));
  return { ...lab, root, again, report: await again() };
}

test('importing again adds what is new in order, follows label files and keeps corrections', async () => {
  const { api, root, again, report, frames } = await imported({
    'aaa/1.jpg': JPEG,
    'aaa/1.pts': pts(1),
    'aaa/10.jpg': JPEG,
    'aaa/10.pts': pts(2),
    'aaa/11.jpg': JPEG,
    'aaa/11.pts': pts(3),
    '=1+1/人脸 1.jpg': JPEG,
    'aaa/lone.pts': pts(0),
    'aaa/empty.jpg': '',
  });
  expect(report).toMatchObject({ images: 4, labelled: 3, subjects: 2, added: 4, skippedCount: 2 });
  expect(report.skipped.map(({ file }) => file).sort()).toEqual(['aaa/empty.jpg', 'aaa/lone.pts']);
  const [first, second] = await frames({ text: 'aaa/' });
  await sendLabel(api, { frameId: first.id, faces: [faceJson(5)] });
  await api.frames.reassign.mutate({ filter: { frameIds: [second.id] }, subject: 'bea' });

  writeFileSync(join(root, 'aaa/1.pts'), pts(7));
  writeFileSync(join(root, 'aaa/10.pts'), pts(8));
  writeFileSync(join(root, 'aaa/2.jpg'), JPEG);
  rmSync(join(root, 'aaa/11.pts'));
  expect(await again()).toMatchObject({
    images: 5,
    added: 1,
    updated: 1,
    kept: 1,
    changed: 0,
    skippedCount: 2,
  });
  expect(await frames({ text: 'aaa/' })).toMatchObject([
    { id: first.id, status: 'corrected', faces: [faceJson(5)] },
    { name: 'aaa/2.jpg', status: 'unlabelled' },
    { id: second.id, status: 'imported', faces: [faceJson(8)], subject: 'bea' },
    { name: 'aaa/11.jpg', faces: [faceJson(3)] },
  ]);
  expect(await again()).toMatchObject({ added: 0, updated: 0, kept: 0 });
  const { history } = await api.frames.get.query({ frameId: first.id });
  expect(history.map(({ faces }) => faces[0])).toEqual([7, 5, 1].map(faceJson));
});

test('a moved dataset is relinked; missing and changed sources are flagged and keep their labels', async () => {
  const { api, root, again, frames, resultOf, picture } = await imported({
    'a.jpg': JPEG,
    'a.pts': pts(1),
    'b.jpg': JPEG,
    'b.pts': pts(1),
    'c.jpg': JPEG,
    'c.pts': pts(1),
  });
  const moved = join(scratch(), 'moved');
  cpSync(root, moved, { recursive: true });
  renameSync(join(root, 'a.jpg'), join(root, 'gone'));
  const response = await picture(1);
  expect([response.status, await response.text()]).toEqual([
    404,
    expect.stringContaining('a.jpg is missing'),
  ]);
  expect(await frames({ missing: true })).toMatchObject([
    { name: 'a.jpg', faces: [faceJson(1)], fault: null },
  ]);

  await expect(again(moved)).rejects.toThrow('Relink it');
  const relink = (to: string) => resultOf(api.datasets.relink.mutate({ datasetId: 1, root: to }));
  await expect(relink(scratch())).rejects.toThrow('does not hold the files');
  writeFileSync(join(moved, 'b.jpg'), await photo(60, 50));
  expect(await relink(moved)).toEqual({ frames: 3, missing: 0, changed: 1, broken: 0 });
  expect((await picture(1)).status).toBe(200);

  await api.labels.approve.mutate({ filter: { changed: true } });
  writeFileSync(join(moved, 'c.jpg'), await photo(60, 50));
  expect(await api.frames.get.query({ frameId: 3 })).toMatchObject({
    changed: true,
    path: join(moved, 'c.jpg'),
  });
  expect(await frames({ changed: true })).toMatchObject([{ name: 'c.jpg' }]);
});

test('content, not time, says whether a source has changed, and a changed one is not learnt from', async () => {
  const large = Buffer.concat([JPEG, Buffer.alloc(20_000), JPEG]);
  const { api, root, resultOf, frames } = await imported({ 'a.jpg': large, 'a.pts': pts(1) });
  const put = (bytes: Buffer, seconds: number) => {
    writeFileSync(join(root, 'a.jpg'), bytes);
    utimesSync(join(root, 'a.jpg'), seconds, seconds);
  };
  const relink = () => resultOf(api.datasets.relink.mutate({ datasetId: 1, root }));
  put(large, 5);
  expect((await api.frames.get.query({ frameId: 1 })).changed).toBe(false);

  put(Buffer.from(large).fill(1, large.length / 2, large.length / 2 + 1), 5);
  expect(await relink()).toMatchObject({ changed: 1 });
  await expect(resultOf(api.models.train.mutate({ name: 'model', filter: {} }))).rejects.toThrow(
    'no labelled frames',
  );
  put(large, 6);
  expect(await relink()).toMatchObject({ changed: 0 });
  expect(await frames({ labelled: true })).toHaveLength(1);
});

test("a copied video's frames stay unflagged when only some have been looked at", async () => {
  const { api, library, resultOf } = openLab();
  const root = scratch({ 'clip.mp4': 'video' });
  const media = (frame: number) => ({ path: join(root, 'clip.mp4'), frame });
  const stamp = { bytes: 5, checksum: crc32('video') };
  addFrames(
    library,
    'set',
    [0, 1].map((frame) => ({ name: 'clip.mp4', media: media(frame), faces: [face(0)], ...stamp })),
    root,
  );
  await api.frames.get.query({ frameId: 2 });
  expect(await resultOf(api.frames.check.mutate({ filter: {} }))).toMatchObject({ frames: 2, changed: 0 });
});

test('thumbnails are kept until their source changes, and a picture found broken is listed', async () => {
  const { api, root, picture } = await imported({ 'a.jpg': JPEG });
  const width = async () => (await picture(1, '?maxSide=32')).headers.get('x-original-width');
  expect(await width()).toBe('40');
  writeFileSync(join(root, 'a.jpg'), await photo(60, 50));
  expect(await width()).toBe('60');
  rmSync(join(root, 'a.jpg'));
  expect(await width()).toBe('60');

  writeFileSync(join(root, 'a.jpg'), JPEG.subarray(0, 40));
  expect((await picture(1)).status).toBe(404);
  expect(await api.datasets.skipped.query({ datasetId: 1 })).toMatchObject({
    total: 1,
    files: [{ file: 'a.jpg' }],
  });
  expect((await picture(1, '?maxSide=x')).status).toBe(400);
});

test('options are remembered, and a folder with nothing to read makes no dataset', async () => {
  const { api, dir, root, again, frames, resultOf } = await imported({
    'p7_x.jpg': JPEG,
    'p7_x.pts': pts(1),
  });
  await again(root, { origin: 0, pattern: '{subject}_{sequence}.*' });
  await cli('import', root, '--name', 'set', '--library', dir);
  expect(await frames()).toMatchObject([{ subject: 'p7', sequence: 'x', faces: [faceJson(2)] }]);
  await expect(api.datasets.rename.mutate({ datasetId: 1, name: '../up' })).rejects.toThrow('slash');
  const path = scratch({ 'a.jpg': '' });
  await expect(resultOf(api.datasets.import.mutate({ path, name: 'none' }))).rejects.toThrow(
    /holds no image.*a\.jpg/,
  );
  expect(await api.datasets.list.query()).toMatchObject([
    { name: 'set', frames: 1, labelled: 1, subjects: 1 },
  ]);
});

test('a cleared option is not used, and takes back the labels that only it gave', async () => {
  const { root, again, frames } = await imported({ '1.jpg': JPEG, '2.jpg': JPEG, '1.pts': pts(1) });
  await again(root, { origin: 0, frameOffset: 1 });
  expect(await frames()).toMatchObject([{ status: 'unlabelled' }, { faces: [faceJson(2)] }]);
  await again(root, {});
  expect(await frames()).toMatchObject([{ faces: [faceJson(1)] }, { status: 'unlabelled' }]);
});

test('a folder is one dataset, however its path is spelt', async () => {
  const { api, root, resultOf } = await imported({ 'a.jpg': JPEG });
  const link = join(scratch(), 'link');
  symlinkSync(root, link);
  const asked = (path, name, options = {}) => resultOf(api.datasets.import.mutate({ path, name, options }));
  expect(await asked(`${link}/`, 'other')).toMatchObject({ name: 'set', added: 0 });
  expect(await asked(link, 'set')).toMatchObject({ name: 'set', added: 0 });
  await expect(asked(root, 'other', { origin: 0 })).rejects.toThrow('already, as "set"');
  expect(await api.datasets.list.query()).toMatchObject([{ root, frames: 1 }]);
});

test("a prediction keeps its mark and its model's name, and replaces no label", async () => {
  const table = (file) => `${file},1,1,0.25,3,4,predicted,model\n`;
  const header = 'file,frame,success,confidence,x_0,y_0,status,author\n';
  const { library, root, again, report } = await imported({
    'a.jpg': JPEG,
    'b.jpg': JPEG,
    'b.pts': pts(1),
    'track.csv': header + table('a.jpg') + table('b.jpg'),
  });
  expect(report).toMatchObject({ labelled: 1, predicted: 1 });
  rmSync(join(root, 'b.pts'));
  await again();
  expect(
    library.rows(
      'SELECT status, labelled, author FROM frames JOIN labels ON labels.id = label_id ORDER BY name',
    ),
  ).toMatchObject([
    { status: 'predicted', labelled: 0, author: 'model' },
    { status: 'imported', labelled: 1 },
  ]);
});

const video = (name: string) => readFileSync(join('test/fixtures/video', name));
const runsOf = (rows) => rows.map(({ name }) => name).filter((name, i, all) => name !== all[i - 1]);

test("the frames of a video that has gone do not fall between another's", async () => {
  const { root, again, frames } = await imported({
    'a.mp4': video('b-frames.mp4'),
    'b.avi': video('plain.avi'),
  });
  rmSync(join(root, 'a.mp4'));
  await again();
  expect(runsOf(await frames({}))).toEqual(['b.avi', 'a.mp4']);
});

test('a renamed video keeps its labels and lanes, and a copy of one gets none', async () => {
  const { api, root, again, frames, report } = await imported({ 'a.mp4': video('b-frames.mp4') });
  const [first] = await frames({});
  await sendLabel(api, { frameId: first.id, faces: [{ ...faceJson(5), id: 0 }] });
  await api.lanes.change.mutate({
    frameId: first.id,
    change: { action: 'name', lane: 0, subject: 'parent' },
  });
  renameSync(join(root, 'a.mp4'), join(root, 'b.mp4'));
  expect(await again()).toMatchObject({ added: 0, missing: 0 });
  const { lanes } = await api.lanes.list.query({ video: { dataset_id: report.datasetId, name: 'b.mp4' } });
  expect(lanes).toMatchObject([{ subject: 'parent' }]);

  cpSync(join(root, 'b.mp4'), join(root, 'a copy.mp4'));
  expect(await again()).toMatchObject({ added: report.images, missing: 0 });
  expect(await frames({ labelled: true, text: 'b.mp4' })).toMatchObject([{ id: first.id }]);
  expect(await frames({ labelled: true })).toHaveLength(1);
});

test('labels follow videos that change names with each other, or over one another', async () => {
  const { api, root, again, frames } = await imported({
    'a.mp4': video('b-frames.mp4'),
    'b.mp4': video('face-square.mp4'),
  });
  const [first] = await frames({});
  await sendLabel(api, { frameId: first.id, faces: [faceJson(5)] });
  const move = (from, to) => renameSync(join(root, from), join(root, to));
  move('a.mp4', 'x');
  move('b.mp4', 'a.mp4');
  move('x', 'b.mp4');
  expect(await again()).toMatchObject({ added: 0, missing: 0, changed: 0 });
  expect(await frames({ labelled: true })).toMatchObject([{ id: first.id, name: 'b.mp4' }]);
  move('a.mp4', 'b.mp4');
  expect(await again()).toMatchObject({ added: 0, changed: 0 });
  expect(await frames({ missing: true, labelled: true })).toMatchObject([
    { id: first.id, name: expect.stringContaining('b.mp4 (replaced') },
  ]);
});

test("a colleague's label is merged into a video that has another name here", async () => {
  const [ours, theirs] = [
    await imported({ 'new.mp4': video('b-frames.mp4') }),
    await imported({ 'old.mp4': video('b-frames.mp4') }),
  ];
  await sendLabel(theirs.api, { frameId: (await theirs.frames({}))[2].id, faces: [faceJson(5)] });
  expect((await cli('merge', theirs.library.dir, '--library', ours.library.dir)).stdout).toContain(
    'Merged 1 frame',
  );
  expect(await ours.frames({ labelled: true })).toMatchObject([{ id: (await ours.frames({}))[2].id }]);
});
