import { copyFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { adaptOptions } from '../../../src/contracts/models.ts';
import { encodeModel, readModel } from '../../../src/formats/model/model-file.ts';
import { adapt } from '../../../src/worker/jobs/adapt.ts';
import { resourcePath } from '../../../src/worker/resources.ts';
import { labelledStills, subjectFiles } from '../../support/labelled-stills.ts';
import { runHandler } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

let files;
beforeAll(async () => {
  files = subjectFiles('aaa', (await labelledStills()).slice(0, 3));
  delete files['aaa/2.pts'];
  files['aaa/grey.pgm'] = Buffer.concat([Buffer.from('P5 64 64 255\n'), Buffer.alloc(64 * 64, 128)]);
});

async function adapted(difference: boolean) {
  const folder = scratch();
  const out = join(folder, 'aaa.model');
  const source = { kind: 'paths', paths: [scratch(files)] };
  const params = { source, model: 'face49', options: adaptOptions.parse({}), difference, out };
  return { folder, out, ...(await runHandler(adapt, params)).result };
}

test('a difference is a fraction of its base, and opens as the very same model as a whole file', async () => {
  const [whole, small] = [await adapted(false), await adapted(true)];
  expect(readdirSync(small.folder).sort()).toEqual(['aaa.model', small.baseFile]);
  expect(statSync(small.out).size).toBeLessThan(statSync(join(small.folder, small.baseFile)).size / 4);
  expect(encodeModel(readModel(small.out)).equals(encodeModel(readModel(whole.out)))).toBe(true);
  expect(small.frames.map(({ labelled, used, reason }) => [labelled, used, reason])).toEqual([
    [false, true, undefined],
    [false, false, 'No face was found.'],
    [true, true, undefined],
    [true, true, undefined],
  ]);
});

test('a difference names its base when that is another model, or is gone', async () => {
  const { folder, out, baseFile } = await adapted(true);
  copyFileSync(resourcePath('models', 'eyes14.model'), join(folder, baseFile));
  expect(() => readModel(out)).toThrow(`${baseFile}, beside it, is not the model that it was made from`);
  rmSync(join(folder, baseFile));
  expect(() => readModel(out)).toThrow(`${baseFile}, which must be in the same folder`);
});
