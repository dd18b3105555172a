import { expect, test, vi } from 'vitest';
import { crowd, masked, overflowing, paste, turned } from '../../../bench/hard-pictures.ts';
import { isOn } from '../../../bench/heads.ts';
import { labelledFramesIn } from '../../../scripts/data-sets.ts';
import { HeadProposer } from '../../../src/core/detection/head-proposer.ts';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import { scaleOf } from '../../../src/core/shapes/affine.ts';
import { readGrey } from '../../../src/formats/media/read-media.ts';
import { loadDetector } from '../../../src/worker/models/detector.ts';
import { kernels } from '../../support/kernels.ts';

const pyramid = new Pyramid(kernels);
const { heads } = loadDetector(kernels);
const frames = await labelledFramesIn('test/fixtures/released/0.1.0/faces');
const portraits = await Array.fromAsync(
  frames.filter(({ name }) => name.endsWith('0001.jpg')),
  async ({ media, faces }) => ({ image: await readGrey(media), label: faces[0].landmarks.points }),
);

async function inLargePhoto(portrait) {
  const image = { width: 8000, height: 6000, pixels: new Uint8Array(48e6).fill(128) };
  return { image, label: await paste(image, portrait, 120, 6100, 900) };
}

test.each([
  ['in a pale mask', (face) => masked(face, 225)],
  ['in a dark mask', (face) => masked(face, 40)],
  ['that overflows the picture', (face) => overflowing(face, 0.76)],
  ['turned clockwise', (face) => turned(face, 1)],
  ['upside down', (face) => turned(face, 2)],
  ['turned anticlockwise', (face) => turned(face, 3)],
  ['of 120 pixels in 48 megapixels', inLargePhoto, 1],
])('a face %s is found, and nothing else is', async (_, copyOf, count = 3) => {
  for (const portrait of portraits.slice(0, count)) {
    const { image, label } = await copyOf(portrait);
    expect(heads.find(pyramid.load(image), 'all').map((head) => isOn(label, head))).toEqual([true]);
  }
});

test('a crowd is followed to faces far smaller than its largest', async () => {
  const { image, labels } = await crowd(portraits, 1300, [26, 40, 70, 140]);
  const found = heads.find(pyramid.load(image), 'all');
  expect(labels.filter((label) => !found.some((head) => isOn(label, head)))).toEqual([]);
  expect(found).toHaveLength(labels.length);
});

test('a plain face ends the search before any turned or fine scan', () => {
  using propose = vi.spyOn(HeadProposer.prototype, 'propose');
  const [head] = heads.find(pyramid.load(portraits[0].image), 'largest');
  for (const [, size, turns] of propose.mock.calls)
    expect([turns, size > scaleOf(head.frame) / 2]).toEqual([0, true]);
  expect(propose).toHaveBeenCalled();
});
