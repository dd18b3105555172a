import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JPEG, photo, pts, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const videos = join(import.meta.dirname, '../../fixtures/video');
const AVI = readFileSync(
  join(
    videos,
    readdirSync(videos).find((name) => name.endsWith('.avi')),
  ),
);
const pointsOf = (frame, face = 0) => [...frame.faces[face].landmarks.points];

test.each(['', 'muct', 'muct/jpg', 'muct/jpg/i007qa-fg.jpg', 'muct/muct-landmarks/muct76-opencv.csv'])(
  'MUCT, from "%s"',
  async (start) => {
    const folder = scratch({
      'muct/jpg/i007qa-fg.jpg': JPEG,
      'muct/muct-landmarks/muct76-opencv.csv':
        'name,tag,x00,y00,x01,y01\ni007qa-fg,0,5,6.5,0,0\nir007qa-fg,0,1,1,1,1\n',
      // The release's other table counts from the image's centre.
      'muct/muct-landmarks/muct76.csv': 'name,tag,x00,y00,x01,y01\ni007qa-fg,0,-15,8.5,0,0\n',
    });
    const { frames, skipped, layouts } = await scanAll(join(folder, start));
    expect([frames.length, layouts]).toEqual([1, ['MUCT']]);
    const bothTablesChosen = start === '' || start === 'muct';
    const tableChosen = bothTablesChosen || start.endsWith('.csv');
    expect(skipped.map(({ reason }) => /mirrored|centre/.exec(reason)[0])).toEqual([
      ...(bothTablesChosen ? ['centre'] : []),
      ...(tableChosen ? ['mirrored'] : []),
    ]);
    expect(pointsOf(frames[0])).toEqual([5, 6.5, NaN, NaN]);
    expect(frames[0]).toMatchObject({
      subject: '007',
      metadata: { lighting: 'q', camera: 'a', gender: 'female', glasses: 'yes' },
    });
  },
);

test('IMM points are fractions of the image', async () => {
  const asf =
    '# shape\n\n2\n# points\n0 \t4 \t0.5 \t0.5 \t0 \t0 \t1\n0 4 0.25 1.0 1 0 1 0.00 0.00\n\n01-3m.jpg\n';
  const { frames } = await scanAll(scratch({ '01-3m.jpg': JPEG, '01-3m.asf': asf }));
  expect(pointsOf(frames[0])).toEqual([20, 15, 10, 30]);
  expect(frames[0]).toMatchObject({ subject: '01', metadata: { image: 3 } });
});

test("Pointing'04 gives a box and a pose", async () => {
  const stem = 'Person01/person01246+30-60';
  const { frames } = await scanAll(
    scratch({ [`${stem}.jpg`]: JPEG, [`${stem}.txt`]: 'a.jpg\n\nFace\n20\n15\n10\n8\n' }),
  );
  expect(frames).toMatchObject([
    {
      subject: '01',
      faces: [{ box: { x: 15, y: 11, width: 10, height: 8 } }],
      metadata: { series: 2, pitch: 30, yaw: -60 },
    },
  ]);
});

test.each(['', 'WFLW_images', 'WFLW_images/0--Parade', 'WFLW_annotations'])(
  'WFLW, from "%s"',
  async (start) => {
    const line = (x, flags) =>
      `${Array.from({ length: 196 }, (_, i) => x + i).join(' ')} 1 2 11 22 ${flags} 0--Parade/a.jpg\n`;
    const folder = scratch({
      'WFLW_images/0--Parade/a.jpg': await photo(210, 210),
      'WFLW_annotations/list_98pt_rect_attr_train_test/list_98pt_rect_attr_train.txt': line(5, '0 0 0 0 0 1'),
      // A photo's faces may be spread over both lists.
      'WFLW_annotations/list_98pt_rect_attr_train_test/list_98pt_rect_attr_test.txt': line(7, '1 0 0 0 0 0'),
    });
    const { frames, skipped } = await scanAll(join(folder, start));
    const face = (x) => ({
      landmarks: { scheme: 'wflw98', points: { 0: x } },
      box: { x: 1, y: 2, width: 10, height: 20 },
    });
    expect(skipped).toEqual([]);
    expect(frames).toMatchObject([
      { faces: [face(7), face(5)], metadata: { largePose: 1, blur: 1, occlusion: 0 } },
    ]);
    expect(frames[0].subject).toBeUndefined();
  },
);

test.each(['', '001', '001/vid.avi'])('300-VW, from "%s"', async (start) => {
  const folder = scratch({
    '001/vid.avi': AVI,
    '001/annot/000001.pts': pts(11),
    '001/annot/000003.pts': pts(31),
    '001/annot/009999.pts': pts(1),
  });
  const { frames, skipped } = await scanAll(join(folder, start));
  expect(frames.map((frame) => frame.media.frame)).toEqual(frames.map((_, i) => i));
  expect(frames.slice(0, 4).map((frame) => frame.faces[0]?.landmarks.points[0])).toEqual([
    10,
    undefined,
    30,
    undefined,
  ]);
  expect(frames[0].subject).toBe('001');
  expect(skipped).toMatchObject([{ file: join(folder, '001/annot/009999.pts') }]);
  const shifted = await scanAll(join(folder, start), { frameOffset: 1 });
  expect(shifted.frames[1].faces[0].landmarks.points[0]).toBe(10);
});

const OPENFACE =
  'frame, face_id, timestamp, confidence, success, eye_lmk_x_0, x_0, x_1, y_0, y_1, X_0, X_1, Y_0, Y_1\n' +
  '1, 0, 0.0, 0.98, 1, 9, 1, 2, 3, 4, 9, 9, 9, 9\n' +
  '1, 1, 0.0, 0.98, 1, 9, 5, 6, 7, 8, 9, 9, 9, 9\n' +
  '2, 0, 0.1, 0.02, 0, 9, 1, 2, 3, 4, 9, 9, 9, 9\n';

test.each([
  ['a video', { 'clip.avi': AVI, 'processed/clip.csv': OPENFACE }, ''],
  ['a video, from the table', { 'clip.avi': AVI, 'processed/clip.csv': OPENFACE }, 'processed/clip.csv'],
  ['a folder of images', { 'clip/09.jpg': JPEG, 'clip/10.jpg': JPEG, 'clip.csv': OPENFACE }, ''],
])("OpenFace's table for %s", async (_, files, start) => {
  const { frames, skipped } = await scanAll(join(scratch(files), start));
  expect([pointsOf(frames[0]), pointsOf(frames[0], 1)]).toEqual([
    [1, 3, 2, 4],
    [5, 7, 6, 8],
  ]);
  expect([frames[1].faces, skipped]).toEqual([[], []]);
});

test('the table that tracking writes', async () => {
  const table =
    "file,frame,success,confidence,x_0,y_0\n'=a.jpg,1,1,0.9,-3.5,4\ns/b.jpg,1,0,0,,\nclip.avi,2,1,0.9,7,8\n";
  const { firstXs } = await scanAll(
    scratch({ '=a.jpg': JPEG, 's/b.jpg': JPEG, 'clip.avi': AVI, 'track.csv': table }),
  );
  expect(firstXs).toMatchObject({ '=a.jpg': [-3.5], 's/b.jpg': [], 'clip.avi#0': [], 'clip.avi#1': [7] });
});

test("numbered labels of images are not also given to a video's frames", async () => {
  const folder = scratch({ 'images/p_1.jpg': JPEG, 'labels/p_1.pts': pts(1), 'videos/clip.avi': AVI });
  expect((await scanAll(folder)).firstXs).toMatchObject({ 'images/p_1.jpg': [0], 'videos/clip.avi#0': [] });
});

test('a broken video is listed', async () => {
  const scan = await scanAll(scratch({ 'a.mp4': 'not a video', 'b.jpg': JPEG }));
  expect([scan.frames.length, scan.skipped.length]).toEqual([1, 1]);
});
