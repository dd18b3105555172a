import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBoxes } from '../../../src/formats/labels/boxes.ts';
import { scratch } from '../../support/scratch.ts';

function lookup(table) {
  const boxesOf = readBoxes(join(scratch({ 'boxes.csv': table }), 'boxes.csv'));
  return (name, frame?) =>
    boxesOf({ name, media: { path: `/data/${name}`, frame }, faces: [] }).map((box) => box.x);
}
const HEADER = 'file,x,y,width,height\n';

test('matches by path, else by a base name that leaves no doubt', () => {
  const xs = lookup(
    `${HEADER}s1/a.jpg,1,0,9,9\ns2\\a.jpg,2,0,9,9\nb.jpg,3,0,9,9\nb.jpg,4,0,9,9\n/old/C.JPG,5,0,9,9`,
  );
  const names = ['s1/a.jpg', 's2/a.jpg', 's3/a.jpg', 'a.jpg', 'sub/b.jpg', 'c.jpg'];
  expect(names.map((name) => xs(name))).toEqual([[1], [2], [], [], [3, 4], [5]]);
  expect(() => xs('other/b.jpg')).toThrow(/fits both/);
});

test("a video's frames count from 1", () => {
  const xs = lookup('file,frame,x,y,width,height\nv.mp4,1,1,0,9,9\nv.mp4,3,3,0,9,9\n');
  expect([0, 1, 2].map((frame) => xs('v.mp4', frame))).toEqual([[1], [], [3]]);
});

test.each([
  [`${HEADER}a.jpg,1,2,0,4`, /boxes\.csv: Row 2: "0" in column "width" is not a positive number/],
  ['file,x,y,width\na.jpg,1,2,3', /no column named "height"/],
  [HEADER, /no boxes/],
])('refuses %j', (table, reason) => {
  expect(() => lookup(table)).toThrow(reason);
});

test("a video's boxes count from 0 if there is a frame 0", () => {
  const folder = scratch({ 'boxes.csv': 'file,frame,x,y,w,h\nclip.mp4,0,10,0,5,5\nclip.mp4,1,20,0,5,5\n' });
  const boxesOf = readBoxes(join(folder, 'boxes.csv'));
  expect(boxesOf({ name: 'clip.mp4', media: { path: '/clip.mp4', frame: 1 } })).toMatchObject([{ x: 20 }]);
});
