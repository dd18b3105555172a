import { expect, test } from 'vitest';
import { JPEG, pts, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const reasons = async (files) =>
  (await scanAll(scratch({ 'a.jpg': JPEG, ...files }))).skipped.map(({ reason }) => reason).join();

test('labels that were made for a picture of another size are listed', async () => {
  const coco = (width) =>
    JSON.stringify({
      images: [{ id: 1, file_name: 'a.jpg', width }],
      annotations: [{ image_id: 1, keypoints: [5, 5, 2, 9, 9, 2] }],
    });
  expect(await reasons({ 'a.json': coco(80) })).toContain('another width');
  expect(await reasons({ 'a.json': coco(40) })).toBe('');
  expect(await reasons({ 'a.pts': pts(100, 100, 5) })).toContain('outside the picture');
  expect(await reasons({ 'a.pts': pts(39, 10, 5) })).toBe('');
});

test('points that share a placeholder are missing, but a lone one at the corner is kept', async () => {
  const files = { a: '-1 -1\n-1 -1\n', b: '0 0\n2 2\n' };
  const folder = scratch({
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}.jpg`, JPEG])),
    'a.pts': `${files.a}3 3\n4 4\n5 5\n`,
    'b.pts': `${files.b}3 3\n4 4\n5 5\n`,
    'c.pts': '0 0\n'.repeat(5),
  });
  const { firstXs, skipped } = await scanAll(folder);
  expect(firstXs).toEqual({ 'a.jpg': [NaN], 'b.jpg': [-1], 'c.jpg': [] });
  expect(skipped[0].reason).toContain('taken as missing');
});

test('a table is believed where it names its pictures without their extensions', async () => {
  const table = 'frame,image_name,x_0,y_0\n1,b,20,5\n2,a,10,5\n';
  const { firstXs } = await scanAll(scratch({ 's/a.jpg': JPEG, 's/b.jpg': JPEG, 's.csv': table }));
  expect(firstXs).toEqual({ 's/a.jpg': [10], 's/b.jpg': [20] });
});

test('a prediction whose status was spoilt is known by its confidence', async () => {
  const table = 'file,success,confidence,x_0,y_0,status\na.jpg,1,０.５,10,5,\n';
  const { frames } = await scanAll(scratch({ 'a.jpg': JPEG, 'a.csv': table }));
  expect(frames).toMatchObject([{ status: 'predicted', faces: [{ confidence: 0.5 }] }]);
});
