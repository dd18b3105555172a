import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { boundsOf } from '../../../../src/core/records/frame.ts';
import { comparisonSpec } from '../../../../src/main/features/compare/comparison-spec.ts';
import { exportMeasure } from '../../../../src/main/features/measures/measure-frames.ts';
import { mergeLanes } from '../../../../src/main/features/people/merge-lanes.ts';
import { framesToRecall, runNumberer } from '../../../../src/main/features/people/run-ids.ts';
import { correctionsAmong } from '../../../../src/main/features/personalise/corrections.ts';
import { subjectFrames } from '../../../../src/main/features/personalise/subject-frames.ts';
import { removeSubject } from '../../../../src/main/features/remove/removal.ts';
import { storeMeasurement } from '../../../../src/main/store/measures.ts';
import { unpackFaces } from '../../../../src/main/store/stored-faces.ts';
import { subjectFinder } from '../../../../src/main/store/subjects.ts';
import { editOf, runJobsInProcess } from '../../../support/annotating.ts';
import { addFrames, addRun, cli, face, faceJson, openLab } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

const at = (id: number, x: number) => ({ id, ...face(x) });
/** Person 0 is there throughout, person 1 in the first two frames, and person 2 in the last two. */
const seen = (frame: number) => [at(0, 0), ...(frame < 2 ? [at(1, 50)] : frame > 3 ? [at(2, 50)] : [])];

function filmedLab({ labelled = false } = {}) {
  const lab = openLab();
  const ids = addFrames(
    lab.library,
    'study',
    [0, 1, 2, 3, 4, 5].map((frame) => ({
      name: 'a.mp4',
      media: { path: '/nowhere/a.mp4', frame },
      faces: labelled ? seen(frame) : [],
    })),
  );
  const runId = labelled ? undefined : addRun(lab.library, ids, (id) => seen(ids.indexOf(id)));
  const video = { dataset_id: 1, name: 'a.mp4' };
  return {
    ...lab,
    ids,
    runId,
    change: (change) => lab.api.lanes.change.mutate({ frameId: ids[0], change }),
    lanes: async () =>
      (await lab.api.lanes.list.query({ video })).lanes.map(({ lane, subject, ignored, spans }) =>
        [lane, subject, ignored && 'ignored', spans.map((span) => span.join('-'))]
          .filter((part) => part || part === 0)
          .join(' '),
      ),
  };
}

test('lanes are named, split, joined and ignored, reach an export, and are undone and reversed', async () => {
  runJobsInProcess();
  const { api, library, ids, change, lanes, resultOf, runId } = filmedLab();
  const untouched = await lanes();
  expect(untouched).toEqual(['0 0-5', '1 0-1', '2 4-5']);
  await expect(change({ action: 'join', lane: 1, target: 0 })).rejects.toThrow('both in frame 1');
  await expect(change({ action: 'split', lane: 2, frame: 4 })).rejects.toThrow('not seen before frame 5');
  await expect(change({ action: 'ignore', lane: 7 })).rejects.toThrow('person 7');
  await change({ action: 'name', lane: 2, subject: 'parent' });
  await change({ action: 'join', lane: 2, target: 1 });
  expect(await change({ action: 'split', lane: 0, frame: 5 })).toBe(3);
  await change({ action: 'ignore', lane: 0 });
  expect(await lanes()).toEqual(['0 ignored 0-4', '1 parent 0-1,4-5', '3 5-5']);

  const out = join(scratch(), 'out.csv');
  await resultOf(api.frames.export.mutate({ filter: {}, runId, format: 'csv', out }));
  const { data } = Papa.parse<any>(readFileSync(out, 'utf8'), { header: true, skipEmptyLines: true });
  expect(data.map((row) => `${row.frame}:${row.face_id}${row.subject}`).join(' ')).toBe(
    '1:1parent 2:1parent 3: 4: 5:1parent 6:3 6:1parent',
  );
  const pose = { measure: 'pose', method: 'auto', faces: 'all' } as const;
  const heads = seen(4).map((one, id) => ({ id, box: boundsOf(one)!, values: { yaw: id } }));
  library.write(() => storeMeasurement(library, ids[4], { ...pose, jobId: 0 }, heads));
  const poses = { ...pose, filter: {}, out, overwrite: true };
  await exportMeasure(library, poses, {
    jobId: 0,
    signal: new AbortController().signal,
    onProgress() {},
  } as any);
  expect(Papa.parse(readFileSync(out, 'utf8'), { header: true, skipEmptyLines: true }).data).toMatchObject([
    { frame: '5', face_id: '1', yaw: '1' },
  ]);

  await change({ action: 'separate', lane: 2 });
  expect(await lanes()).toEqual(['0 ignored 0-4', '1 0-1', '2 parent 4-5', '3 5-5']);
  for (let step = 0; step < 5; step++) await api.editing.undo.mutate();
  expect(await lanes()).toEqual(untouched);
  await api.editing.redo.mutate();
  expect(await lanes()).toContain('2 parent 4-5');
});

test('imported ids last through editing, and a new run and a face drawn by hand take them', async () => {
  const { api, library, ids, frames, lanes } = filmedLab({ labelled: true });
  await lanes();
  const [, second, third] = await frames();
  const save = async (frame, faces) =>
    (await api.editing.save.mutate(editOf(frame, faces))).frame!.faces.map(({ id }) => id);
  expect(await save(second, [second.faces[1]])).toEqual([1]);
  expect(await save(third, [faceJson(51), faceJson(1)])).toEqual([1, 0]);
  expect(await lanes()).toContain('1 0-2');

  const numbered = await runNumberer(library, ids);
  const idsIn = (frame: number, faces) => numbered(ids[frame], faces).map(({ id }) => id);
  expect(idsIn(0, [at(0, 51), at(1, 1), at(2, 200)])).toEqual([1, 0, 3]);
  expect(idsIn(3, [at(0, 90), at(2, 200)])).toEqual([1, 3]);
});

test('a run that stopped within a video recalls each of its people', async () => {
  const { library, ids, runId } = filmedLab();
  const recalled = await framesToRecall(library, runId!, ids[5]);
  expect([...recalled.keys()].at(-1)).toBe(ids[4]);
  expect(new Set([...recalled.values()].flatMap(({ faces }) => faces.map(({ id }) => id))).size).toBe(3);
  expect((await framesToRecall(library, runId!, ids[0])).size).toBe(0);
});

test("a personal model learns from one of a video's people", async () => {
  const { api, library, ids, frames, change } = filmedLab({ labelled: true });
  const all = await frames();
  await api.editing.save.mutate(editOf(all[0], [all[0].faces[1]]));
  const learnt = () =>
    correctionsAmong(library, [ids[4], ids[2], ids[1], ids[0]]).map(({ faces }) => faces.map(({ id }) => id));
  expect(learnt()).toEqual([[1], [1], [], []]);
  await change({ action: 'join', lane: 2, target: 1 });
  expect(learnt()).toEqual([[1], [1], [], [2]]);
});

test('adapting takes the lane that bears the name, and no ignored one', async () => {
  const { library, change } = filmedLab();
  await change({ action: 'name', lane: 2, subject: 'child' });
  await change({ action: 'join', lane: 1, target: 2 });
  const subjectId = library.value("SELECT id FROM subjects WHERE name = 'child'");
  const { input } = await subjectFrames(library, {}, subjectId);
  expect(
    [...input]
      .flat()
      .map(({ media, faces, status }) => `${media.frame} ${faces.map(({ id }) => id).join()} ${status}`),
  ).toEqual(['0 1 predicted', '1 1 predicted', '4 2 predicted', '5 2 predicted']);
  await change({ action: 'ignore', lane: 2 });
  await expect(subjectFrames(library, {}, subjectId)).rejects.toThrow(/no frames/);
});

test("removing a lane's subject removes the frames that show them, and their name", async () => {
  const { library, change, lanes } = filmedLab();
  await change({ action: 'name', lane: 1, subject: 'visitor' });
  await change({ action: 'name', lane: 0, subject: 'child' });
  await change({ action: 'name', lane: 2, subject: 'latecomer' });
  const { others } = await removeSubject(library, subjectFinder(library)('visitor')[0]);
  expect(others).toEqual(['child']);
  expect(await lanes()).toEqual(['0 child 2-5', '2 latecomer 4-5']);
  expect(library.value('SELECT count(*) FROM lane_edits')).toBe(2);
});

test("a colleague's lanes are merged once, unless both have changed them", async () => {
  const [ours, theirs] = [filmedLab(), filmedLab()];
  const merge = () =>
    ours.library.write(() =>
      mergeLanes(ours.library, theirs.library, { ourName: (_, name) => name, numberedApart: new Set() }),
    );
  await theirs.change({ action: 'name', lane: 0, subject: 'child' });
  expect([merge(), merge()]).toEqual([[], []]);
  expect(await ours.lanes()).toContain('0 child 0-5');
  await ours.change({ action: 'ignore', lane: 1 });
  await theirs.change({ action: 'ignore', lane: 2 });
  expect(merge()).toMatchObject([{ file: 'study/a.mp4' }]);
  expect(await ours.lanes()).toContain('2 4-5');
});

test('a followed face keeps its id across runs of parts of the video, unless that lane is edited', async () => {
  const { library, ids, change } = filmedLab();
  library.change('DELETE FROM run_frames');
  addRun(library, ids.slice(0, 2), () => [at(0, 0)]);
  addRun(library, ids.slice(4), () => [at(1, 0)]);
  const numbers = async () => {
    const numbered = await runNumberer(library, ids);
    return ids.map((id) => numbered(id, [at(7, 0)])[0].id).join('');
  };
  expect(await numbers()).toBe('000000');
  await change({ action: 'name', lane: 1, subject: 'parent' });
  expect(await numbers()).toBe('000011');
});

test('a run of only the lips takes the ids of whole faces', async () => {
  const { library, ids } = filmedLab();
  const lips = (id, x) => ({
    id,
    landmarks: { scheme: 'points3', points: Float64Array.of(x + 4, x + 7, x + 5, x + 8, x + 6, x + 7) },
  });
  const numbered = await runNumberer(library, ids);
  expect(numbered(ids[0], [lips(0, 50), lips(1, 0), lips(2, 200)]).map(({ id }) => id)).toEqual([1, 0, 3]);
});

test("a comparison leaves out ignored people, and scores a personal model on its subject's lane", async () => {
  const { library, ids, change } = filmedLab({ labelled: true });
  const scored = (runId) => {
    const spec = comparisonSpec(library, { runIds: [runId] });
    return unpackFaces(spec.faces(JSON.parse(spec.entries([ids[0]]))[0])[0]).map(({ id }) => id);
  };
  await change({ action: 'name', lane: 1, subject: 'parent' });
  const modelId = library.write(() =>
    library.insert(`INSERT INTO models (name, card, recipe, subject_id, author, created_at)
      SELECT 'own', '{}', '{}', id, '', 0 FROM subjects WHERE name = 'parent'`),
  );
  const [generic, personal] = [null, modelId].map((id) =>
    addRun(library, ids, () => seen(0), { modelId: id }),
  );
  expect([scored(generic), scored(personal)]).toEqual([[0, 1], [1]]);
  await change({ action: 'ignore', lane: 1 });
  expect(scored(generic)).toEqual([0]);
});

test("a colleague's faces take our ids for the same people, and their lanes are then left out", async () => {
  const [ours, theirs] = [filmedLab(), filmedLab()];
  await ours.change({ action: 'name', lane: 0, subject: 'child' });
  await theirs.api.editing.save.mutate(editOf((await theirs.frames())[0], [{ ...faceJson(51), id: 0 }]));
  const merge = async () => (await cli('merge', theirs.library.dir, '--library', ours.library.dir)).stdout;
  expect(await merge()).toContain('Merged 1 frame');
  expect((await ours.frames())[0].faces).toMatchObject([{ id: 1 }]);
  expect(await merge()).toContain('1 unchanged; 0 conflicts');

  const third = filmedLab();
  await theirs.change({ action: 'name', lane: 0, subject: 'parent' });
  const { stdout, stderr } = await cli('merge', theirs.library.dir, '--library', third.library.dir);
  expect(stdout + stderr).toContain('other ids');
  expect(await third.lanes()).toEqual(['0 0-5', '1 0-1', '2 4-5']);
});
