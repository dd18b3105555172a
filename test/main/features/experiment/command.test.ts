import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { experimentOptions } from '../../../../src/contracts/experiment.ts';
import { experimentById } from '../../../../src/main/features/experiment/service.ts';
import { modelSource } from '../../../../src/main/features/models/models.ts';
import { removeSubject } from '../../../../src/main/features/remove/removal.ts';
import { runJob } from '../../../../src/main/jobs/worker-process.ts';
import { cli, openLibrary } from '../../../support/lab.ts';
import { labelledStills, subjectFiles } from '../../../support/labelled-stills.ts';
import { flatPicture } from '../../../support/pictures.ts';
import { scratch } from '../../../support/scratch.ts';

const stills = await labelledStills();
const aaa = subjectFiles('aaa', stills.slice(0, 4));
const bbb = subjectFiles('bbb', stills.slice(4, 8));

function run(paths: string[], { model = 'eyes14', ...options }: any = {}, hooks = {}) {
  const source = { kind: 'paths' as const, paths };
  return runJob('experiment', { source, model, options: experimentOptions.parse(options) }, hooks);
}

test('prints the tables, says who was left out, and writes the report once', async () => {
  const data = scratch({ ...aaa, ...bbb, ...subjectFiles("O'Neil & <b>", stills.slice(8, 10)) });
  const out = join(scratch(), 'report');
  const { stdout, code } = await cli('experiment', data, '--out', out);
  expect(code).toBe(0);
  expect(stdout.match(/^Table \d/gm)).toEqual(['Table 1', 'Table 2', 'Table 3']);
  expect(stdout).toContain(
    'τ = 0, 1, 2\nRepeats of the fit: J = 1, 2, 4, 8\nTest set: 4 frames of 2 subjects',
  );
  expect(stdout).toContain("Left out 1 subject (O'Neil & <b>): τ = 2 needs 3 labelled frames.");
  expect(readdirSync(out).filter((name) => !name.startsWith('.'))).toHaveLength(13);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain("O'Neil &amp; &lt;b&gt;");
  expect((await cli('experiment', data, '--out', out)).stderr).toContain('already holds a report');

  writeFileSync(join(out, 'table-4.csv'), "somebody's own");
  await cli('experiment', data, '--model', 'eyes14', '--out', out, '--overwrite');
  expect(readdirSync(out).filter((name) => /-[34]/.test(name))).toEqual(['table-4.csv']);
});

test('the seed decides the numbers, and the threads do not', async () => {
  const data = scratch({ ...aaa, ...bbb });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('LINEAMENT_THREADS', '2');
  const first = await run([data]);
  vi.stubEnv('LINEAMENT_THREADS', '1');
  expect(await run([data])).toEqual(first);
  expect((await run([data], { seed: 2 })).groups).not.toEqual(first.groups);
});

test('labels teach their quirk', async () => {
  const { groups } = await run([scratch(subjectFiles('aaa', stills.slice(0, 4), 4))], { method: 'auto' });
  expect(groups[0].rmse[2][0]).toBeLessThan(0.7 * groups[0].rmse[0][0]);
});

test('without labels, auto cannot learn their quirk', async () => {
  const data = scratch(subjectFiles('aaa', stills.slice(0, 4), 4));
  const [{ rmse }] = (await run([data], { method: 'auto', labels: false })).groups;
  expect(rmse[2][0]).not.toBe(rmse[0][0]);
  expect(rmse[2][0]).toBeGreaterThan(0.85 * rmse[0][0]);
});

test('the control learns somebody else’s quirk, and the report plots both', async () => {
  const data = scratch({
    ...subjectFiles('aaa', stills.slice(0, 3), 4),
    ...subjectFiles('bbb', stills.slice(4, 7), -4),
  });
  const out = join(scratch(), 'report');
  const { stdout } = await cli(
    'experiment',
    data,
    '--model',
    'eyes14',
    '--method',
    'auto',
    '--out',
    out,
    '--json',
  );
  const [{ rmse, control }] = JSON.parse(stdout).groups;
  expect(control[0]).toEqual(rmse[0]);
  expect(rmse[2][0]).toBeLessThan(0.8 * rmse[0][0]);
  expect(control[2][0]).toBeGreaterThan(1.2 * rmse[0][0]);
  expect(readFileSync(join(out, 'figure-4.svg'), 'utf8')).toContain('(control)');
});

test('copies of a picture that was adapted on, broken files and faceless ones are never scored', async () => {
  const copies = subjectFiles('copies', [stills[0], stills[0], stills[0], stills[0]]);
  const damaged = {
    ...bbb,
    'bbb/0.jpg': bbb['bbb/0.jpg'].subarray(0, 700),
    'bbb/1.jpg': await flatPicture('jpeg', 9, 360, 288),
  };
  const result = await run([scratch({ ...aaa, ...copies, ...damaged })]);
  expect(result.testFrames - result.notFound).toBe(2);
  expect(result.leftOut.map(({ subject }) => subject)).toContain('copies');
  expect(result.skipped.filter(({ reason }) => reason.includes('already adapted on'))).toHaveLength(3);
  expect(result.skipped.map(({ file }) => file)).toContainEqual(expect.stringMatching(/bbb.0\.jpg$/));
});

test('namesakes in two folders are two people', async () => {
  const folders = [scratch(aaa), scratch(aaa)];
  expect((await run(folders)).subjects).toEqual(folders.map((folder) => `aaa in ${folder}`));
});

test('too little data is refused, and a run can be cancelled', async () => {
  await expect(run([scratch(subjectFiles('aaa', stills.slice(0, 1)))])).rejects.toThrow('No subject has two');
  const predicted = scratch(subjectFiles('aaa', stills.slice(0, 2), 0));
  await expect(run([predicted], { model: 'face68' })).rejects.toThrow("this model's own prediction");
  const cancellation = new AbortController();
  const onProgress = ({ step }) => step.startsWith('Adapting') && cancellation.abort();
  await expect(
    run([scratch({ ...aaa, ...bbb })], {}, { signal: cancellation.signal, onProgress }),
  ).rejects.toMatchObject({ name: 'Cancelled' });
});

test("a library gives the folder's numbers, knows whom its model was trained on, and forgets the removed", async () => {
  const data = scratch({ ...aaa, ...bbb });
  const within = ['--library', scratch()];
  await cli('import', data, '--name', 'lab', ...within);
  const result = async (...args: string[]) => JSON.parse((await cli('experiment', ...args, '--json')).stdout);
  expect((await result('lab', '--model', 'eyes14', ...within)).groups).toEqual((await run([data])).groups);
  await cli(
    'train',
    'lab',
    '--subject',
    'aaa',
    '--name',
    'own',
    '--scheme',
    'eyes14',
    '--preset',
    'thesis',
    '--starts',
    '8',
    ...within,
  );
  const { trainedOn, notes } = await result('lab', '--model', 'own', '--include-seen', ...within);
  expect(trainedOn).toEqual(['aaa']);
  expect(notes).toContainEqual(expect.stringContaining('own was trained on 1 subject (aaa)'));

  const library = openLibrary(within[1]);
  // The model's file alone tells the same, under whatever name the subject comes.
  const model = modelSource(library, 'own');
  const renamed = scratch({ ...subjectFiles('zzz', stills.slice(0, 4)), ...bbb });
  expect(await run([renamed], { model })).toMatchObject({
    subjects: ['bbb'],
    leftOut: [{ subject: 'zzz', reason: 'the model was trained on them.' }],
  });
  const evaluate = (paths: string[], includeSeen?: boolean) =>
    runJob('evaluate', {
      source: { kind: 'paths', paths, options: {} },
      models: [{ name: 'own', file: model }],
      options: {},
      includeSeen,
    });
  // Its first picture is new to the model, and only the second gives the subject away.
  const mixed = scratch({
    ...subjectFiles('zzz', [stills[9], stills[0]]),
    ...subjectFiles('bbb', [stills[10]]),
  });
  const [fair, optimistic] = await Promise.all([evaluate([mixed]), evaluate([mixed], true)]);
  expect(fair).toMatchObject({ results: [{ faces: 1 }], leftOut: { seen: 2 } });
  expect(optimistic).toMatchObject({ results: [{ faces: 3 }], seenSubjects: [{ subjects: ['zzz'] }] });

  await removeSubject(library, library.value("SELECT id FROM subjects WHERE name = 'aaa'"));
  expect(experimentById(library, 2).result).toMatchObject({
    subjects: ['a removed subject', 'bbb'],
    trainedOn: ['a removed subject'],
  });
});
