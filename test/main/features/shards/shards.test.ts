import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../../../support/lab.ts';
import { labelledStills, subjectFiles } from '../../../support/labelled-stills.ts';
import { flatPicture, franck } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';

const stills = await labelledStills();
const subjects = () =>
  scratch({ ...subjectFiles('a', stills.slice(0, 4)), ...subjectFiles('b', stills.slice(4, 6), 4) });

async function succeeds(...args: string[]) {
  const { code, stdout, stderr } = await cli(...args);
  expect({ code, stderr }).toMatchObject({ code: 0 });
  return stdout;
}

async function inShards(count: number, ...args: string[]) {
  const folder = scratch();
  const sizes = [];
  for (let index = 1; index <= count; index++)
    sizes.push(
      JSON.parse(await succeeds(...args, '--shard', `${index}/${count}`, '--out', folder, '--json')).done,
    );
  return { folder, sizes };
}

test.each(['track', 'pose'])('gathered shards of %s give the unsharded table', async (command) => {
  const input = scratch({
    'a.jpg': readFileSync(franck),
    'blank.png': await flatPicture('png', 128, 80, 60),
    'cut.jpg': readFileSync(franck).subarray(0, 3000),
    'talk.webm': readFileSync(join(dirname(franck), 'franck.webm')).subarray(0, 50_000),
    'z.jpg': readFileSync(franck),
  });
  // Only the last shard has a row there.
  const boxes = join(scratch({ 'boxes.csv': 'file,x,y,width,height\nz.jpg,200,150,250,250\n' }), 'boxes.csv');
  const args = [command, input, ...(command === 'track' ? ['--boxes', boxes] : [])];
  const out = join(scratch(), 'out.csv');
  const result = async (...args: string[]) => {
    const report = JSON.parse(await succeeds(...args, '--out', out, '--overwrite', '--json'));
    return {
      ...report,
      skipped: report.skipped.map(({ file }) => file).sort(),
      table: readFileSync(out, 'utf8'),
    };
  };
  const { folder, sizes } = await inShards(2, ...args);
  expect(sizes[1]).toBe(1);
  expect(await result('gather', folder)).toEqual(await result(...args));
});

test('evaluate keeps a subject whole while adapting, and gathers to the same scores', async () => {
  const args = ['evaluate', subjects(), '--adapt', 'opium-light'];
  const { folder, sizes } = await inShards(2, ...args);
  expect(sizes).toEqual([4, 2]);
  expect(JSON.parse(await succeeds('gather', folder, '--json'))).toEqual(
    JSON.parse(await succeeds(...args, '--json')),
  );
});

test('shards of personalise-all make the same models', async () => {
  const args = ['personalise-all', subjects(), '--images', '1'];
  const { folder, sizes } = await inShards(2, ...args);
  expect(sizes).toEqual([1, 1]);
  const whole = scratch();
  const report = await succeeds(...args, '--out', whole);
  expect((await succeeds('gather', folder)).replaceAll(folder, whole)).toBe(report);
  const differs = (name: string) => !readFileSync(join(folder, name)).equals(readFileSync(join(whole, name)));
  expect(readdirSync(whole).filter(differs)).toEqual([]);
  rmSync(join(folder, 'subject-b.model'));
  expect((await cli('gather', folder)).stderr).toContain('subject-b.model is missing');
});

test('gather names a damaged shard, and then writes nothing', async () => {
  const { folder } = await inShards(1, 'pose', franck);
  const shard = join(folder, '1-of-1.shard');
  writeFileSync(shard, readFileSync(shard).subarray(0, -20));
  const { code, stderr } = await cli('gather', folder, '--out', join(folder, 'out.csv'));
  expect(code).toBe(1);
  expect(stderr).toContain(`${shard}: It is damaged or cut off`);
  expect(readdirSync(folder)).toEqual(['1-of-1.shard']);
});
