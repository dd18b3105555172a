import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cli } from '../../../support/lab.ts';
import { flatPicture, franck } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';

test('every image and frame gets a row, the same on any number of threads', async () => {
  const folder = scratch({
    'a.jpg': readFileSync(franck),
    'blank.png': await flatPicture('png', 128, 80, 60),
    'cut.jpg': readFileSync(franck).subarray(0, 3000),
    'talk.webm': readFileSync(join(dirname(franck), 'franck.webm')).subarray(0, 50_000),
  });
  const out = join(scratch(), 'poses.csv');
  const pose = async (threads: number) => {
    vi.stubEnv('LINEAMENT_THREADS', String(threads));
    const result = await cli('pose', folder, '--out', out, '--overwrite').finally(vi.unstubAllEnvs);
    expect(result.code).toBe(0);
    return readFileSync(out, 'utf8').trimEnd().split(/\r?\n/);
  };
  const rows = await pose(1);
  const [header, photo, blank, cut, ...frames] = rows;
  expect(header).toBe('file,frame,success,yaw,pitch,roll,class');
  expect(photo).toMatch(/^a\.jpg,1,1(,-?[\d.]+){3},frontal$/);
  expect([blank, cut]).toEqual(['blank.png,1,0,,,,', 'cut.jpg,1,0,,,,']);
  expect(frames.length).toBeGreaterThan(15);
  frames.forEach((row, i) => expect(row).toMatch(new RegExp(`^talk\\.webm,${i + 1},1,.*,frontal$`)));
  expect(await pose(3)).toEqual(rows);

  expect((await cli('pose', folder, '--out', out)).code).not.toBe(0);
  expect(readFileSync(out, 'utf8')).toContain(photo);
});
