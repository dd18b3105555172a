import { expect, test } from 'vitest';
import { pointErrors } from '../../src/core/metrics/face-error.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { frameSummary } from '../../src/main/store/frames.ts';
import { openLibrary } from '../support/lab.ts';
import { scratch } from '../support/scratch.ts';
import { turnedFace, turnedFiles } from '../support/turned-faces.ts';
import { importInto, openStudio, PATIENCE, shareBrowser, shown } from './studio.ts';

shareBrowser();

test('a profile gets a first guess by default, with its far side hidden', async () => {
  const dir = await importInto(scratch(), scratch({ 'side.png': (await turnedFiles([-75]))['0.png'] }));
  const { page } = await openStudio(dir);
  const library = openLibrary(dir);
  const id = library.value('SELECT id FROM frames')!;
  const landmarks = () => frameSummary(library, id).faces[0]?.landmarks;
  await page.getByRole('option', { name: 'side.png' }).dblclick();
  await shown(page.getByRole('figure')).toHaveAttribute('aria-busy', 'false');
  await page.keyboard.press('m');
  await expect.poll(() => landmarks()?.hidden, PATIENCE).toContain(14);
  const guess = Float64Array.from(landmarks()!.points as number[]);
  expect(pointErrors(turnedFace(-75).points, guess, span(17, 67)).mean).toBeLessThan(3);
});
