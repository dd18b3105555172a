import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FaceScorer } from '../../../../src/core/metrics/face-scorer.ts';
import { addManualVersion } from '../../../../src/main/store/labels.ts';
import { packFaces } from '../../../../src/main/store/stored-faces.ts';
import { addFrames, addRun, cli, face, openLab, people } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

/** The NME of `face(x)` against `face(0)`. */
const errorOf = (x: number) => (x * Math.SQRT2) / 10;
const near = (x: number) => expect.closeTo(errorOf(x), 9);

/** Subjects a, b and c. The first run is 0.1 further off in each frame; the second is at 0.2, and misses the last. */
function twoRuns() {
  const lab = openLab();
  const frames = people(3, 2).map((frame, i) => ({
    ...frame,
    metadata: { camera: i % 2 ? 'side' : 'front' },
  }));
  const ids = addFrames(lab.library, 'set', frames);
  const runIds = [
    addRun(lab.library, ids, (id) => [face(id / 10)]),
    addRun(lab.library, ids, (id) => (id === 6 ? [] : [face(0.2)])),
  ];
  const rows = async (by, more = {}) =>
    (await lab.api.compare.breakdown.query({ runIds, by, metric: 'nme', ...more })).rows;
  return { ...lab, runIds, rows };
}

function label(library, frameId: number, author: string, x: number, more = {}) {
  const version = {
    kind: 'corrected',
    action: 'edit',
    author,
    faces: packFaces([face(x)]),
    ...more,
  } as const;
  library.write(() => addManualVersion(library, frameId, version));
}

test('differences and points are paired on the faces that every run found', async () => {
  const { api, runIds, rows } = twoRuns();
  const { paired, byPoint } = await api.compare.runs.query({ runIds });
  expect(paired.nme).toMatchObject({
    paired: 5,
    leftOut: 1,
    unit: 'subject',
    units: 3,
    means: [near(0.3), near(0.2)],
  });
  expect(paired.eyeCorners).toMatchObject({ paired: 0, differences: [] });
  expect(byPoint.errors).toEqual([
    [near(0.3), near(0.3)],
    [near(0.2), near(0.2)],
  ]);
  expect(await rows({ kind: 'subject' })).toMatchObject([
    { name: 'a', unit: 'frame', differences: [{ mean: near(0.05) }] },
    { name: 'b', differences: [{ mean: near(-0.15) }] },
    { name: 'c', paired: 1, leftOut: 1, failureRates: [0.5, 0.5], differences: [{ interval: null }] },
  ]);
  expect(await rows({ kind: 'subject' }, { worstOf: 0, limit: 1 })).toMatchObject([{ name: 'c' }]);
});

test("faces are grouped by groups, tags, splits and metadata; a frame's mark comes before its subject's", async () => {
  const { api, rows } = twoRuns();
  const sizes = async (by) => (await rows(by)).map(({ name, faces }) => `${name} ${faces}`);
  await api.subjects.mark.mutate({
    subjectIds: [1, 2],
    mark: { kind: 'group', name: 'skin', value: 'dark' },
  });
  await api.subjects.mark.mutate({ subjectIds: [3], mark: { kind: 'split', value: 'test' } });
  await api.frames.mark.mutate({
    filter: { frameIds: [1] },
    mark: { kind: 'group', name: 'skin', value: 'light' },
  });
  await api.frames.mark.mutate({
    filter: { frameIds: [2, 5] },
    mark: { kind: 'tag', name: 'blur', on: true },
  });
  expect(await sizes({ kind: 'group', name: 'skin' })).toEqual(['dark 3', 'light 1', '(no skin) 2']);
  expect(await sizes({ kind: 'tag', name: 'blur' })).toEqual(['blur 2', 'not blur 4']);
  expect(await sizes({ kind: 'split' })).toEqual(['test 2', '(no split) 4']);
  expect(await sizes({ kind: 'dataset' })).toEqual(['set 6']);
  expect(await rows({ kind: 'metadata', name: 'camera' })).toMatchObject([
    { name: 'front', means: [near(0.3), near(0.2)] },
    { name: 'side', leftOut: 1 },
  ]);
});

test('a range or a row picks its faces, the worst first', async () => {
  const { api, runIds, rows } = twoRuns();
  const pick = async (more) =>
    (await api.compare.pick.query({ runIds, pick: { metric: 'nme', ...more } })).frameIds;
  const low = { from: errorOf(0.15), to: errorOf(0.35) };
  expect(await pick({ range: low, source: 0 })).toEqual([3, 2]);
  expect(await pick({ range: low })).toEqual([5, 4, 3, 1, 2]);
  expect(await pick({ range: { from: 1 } })).toEqual([6]);
  const by = { kind: 'subject' };
  expect(await pick({ row: { by, key: (await rows(by))[1].key } })).toEqual([4, 3]);
});

test('groupings and picks score nothing, and an edit scores only its neighbours again', async () => {
  const { api, library } = openLab();
  const ids = addFrames(
    library,
    'set',
    people(4, 300).map((frame, i) => ({ ...frame, metadata: { yaw: i % 80 } })),
  );
  const runIds = [addRun(library, ids, () => [face(0.5)])];
  const scoring = vi.spyOn(FaceScorer.prototype, 'score');
  onTestFinished(() => scoring.mockRestore());
  const [{ rows }] = await Promise.all([
    api.compare.breakdown.query({ runIds, by: { kind: 'metadata', name: 'yaw' }, metric: 'nme' }),
    api.compare.runs.query({ runIds }),
  ]);
  await api.compare.pick.query({ runIds, pick: { metric: 'all', range: { from: 0, to: 1 } } });
  expect(scoring).toHaveBeenCalledTimes(1200);
  expect(rows.map(({ name, faces }) => [name, faces])).toEqual(
    [0, 10, 20, 30, 40, 50, 60, 70].map((low) => [`${low} to ${low + 9}`, 150]),
  );

  label(library, 700, 'aaa', 0.25);
  expect((await api.compare.runs.query({ runIds })).runs[0].scores.nme).toEqual(
    near((0.5 * 1199 + 0.25) / 1200),
  );
  expect(scoring.mock.calls.length).toBeLessThan(1500);
});

test("two people are compared on each one's latest own version of the frames that both labelled", async () => {
  const { api, library, dir } = openLab();
  addFrames(library, 'set', people(2, 2));
  for (const id of [1, 2, 3]) label(library, id, 'aaa', 5);
  label(library, 1, 'bbb', 9);
  label(library, 1, 'bbb', 5.2);
  label(library, 2, 'bbb', 5.4);
  label(library, 4, 'bbb', 5);
  label(library, 2, 'aaa', 5.4, { action: 'resolve' });
  label(library, 3, 'bbb', 5, { kind: 'approved', action: 'approve' });
  label(library, 4, 'aaa', 7);
  label(library, 4, 'aaa', 0, { kind: 'imported', action: 'undo' });
  const authors: [string, string] = ['aaa', 'bbb'];
  expect(await api.compare.runs.query({ authors })).toMatchObject({
    referenceName: 'aaa',
    frameIds: [1, 2],
    leftOut: { unchanged: 1 },
    runs: [{ name: 'bbb', kind: 'person', scores: { nme: near(0.3) } }],
  });
  expect((await api.compare.frame.query({ authors, frameId: 2 })).reference[0].landmarks.points[0]).toBe(5);
  expect(await api.compare.authors.query()).toEqual([
    { author: 'bbb', frames: 4 },
    { author: 'aaa', frames: 3 },
  ]);
  await expect(api.compare.runs.query({ authors: ['aaa', 'aaa'] })).rejects.toThrow('two different');
  const [good, misspelt] = await Promise.all(
    ['bbb', 'rob'].map((name) => cli('compare', '--reference', 'aaa', '--labeller', name, '--library', dir)),
  );
  expect(good.stdout).toMatch(/bbb +4\.24 %/);
  expect(misspelt.stderr).toContain('Known: bbb, aaa');
});

test('the command prints differences and breakdowns, and writes tables and curves', async () => {
  const { dir, api } = twoRuns();
  await api.runs.rename.mutate({ runId: 2, name: '=1+1 & <b>' });
  const out = join(scratch(), 'report');
  const [{ stdout }, unknown] = await Promise.all([
    cli('compare', '1', '2', '--by', 'camera', '--out', out, '--library', dir),
    cli('compare', '1', '--by', 'lens', '--library', dir),
  ]);
  expect(stdout).toMatch(/NME \(%\) +-1\.414 \[-\d+\.\d+, \+\d+\.\d+\] +5/);
  expect(stdout).toContain(
    'leaves out 1 face. The 95% confidence interval treats 3 subjects as independent.',
  );
  expect(stdout).toMatch(/front +3 +0 +4\.24/);
  expect(unknown.stderr).toContain('Known: subject, sequence, dataset, split, head-yaw, camera.');
  expect(readdirSync(out)).toEqual(
    expect.arrayContaining(['ced-nme.png', 'ced-rmse.svg', 'nme-by-subject.tex', 'points.csv']),
  );
  const [head, front] = readFileSync(join(out, 'nme-by-camera.csv'), 'utf8').split('\n');
  expect(head).not.toContain(',=1+1');
  expect(Number(front.split(',')[3])).toBeCloseTo(100 * errorOf(-0.1), 4);
});
