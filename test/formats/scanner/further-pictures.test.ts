import sharp from 'sharp';
import { expect, test } from 'vitest';
import { JPEG, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

test('an animation or a stack of pages is listed, since only its first picture is read', async () => {
  const pages = sharp([JPEG, await sharp(JPEG).negate().toBuffer()], { join: { animated: true } });
  const folder = scratch({
    'a.gif': await pages.clone().gif().toBuffer(),
    'b.tif': await pages.clone().tiff().toBuffer(),
    'c.tif': await sharp(JPEG).tiff().toBuffer(),
  });
  const { frames, skipped } = await scanAll(folder);
  expect(frames).toHaveLength(3);
  expect(skipped.map(({ file }) => file.slice(-5))).toEqual(['a.gif', 'b.tif']);
});
