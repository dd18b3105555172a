import { beforeEach, expect, test } from 'vitest';
import { mean } from '../../../../src/core/numbers.ts';
import { clipFrames, editOf, MODEL, runJobsInProcess } from '../../../support/annotating.ts';
import { openLab } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

const pictures = await clipFrames(9);

beforeEach(() => runJobsInProcess());

/** Frames 1 and 2 are two subjects'. The face of the second lies 8 pixels farther left. */
async function twoSubjects() {
  const { api, resultOf, frames } = openLab();
  const path = scratch({ 'a/1.png': pictures[0], 'b/2.png': pictures[8] });
  await resultOf(api.datasets.import.mutate({ path, name: 'stills' }));
  const suggested = async (frameId: number, scheme = MODEL) =>
    (await api.editing.suggest.query({ frameId, model: MODEL, scheme, start: { kind: 'detect' } }))[0]
      .landmarks!.points as number[];
  const labelFirst = async (points: number[], scheme = MODEL) =>
    api.editing.save.mutate(editOf((await frames())[0], [{ landmarks: { scheme, points } }]));
  return { suggested, labelFirst };
}

test('the second face of a scheme that the model does not know starts from what the first taught', async () => {
  const { suggested, labelFirst } = await twoSubjects();
  await expect(suggested(2, 'points4')).rejects.toThrow('no points in common');
  const fit = await suggested(1);
  const own = [36, 45, 30, 57].flatMap((point) => [fit[2 * point], fit[2 * point + 1] + 5]);
  await labelFirst(own, 'points4');
  const second = await suggested(2, 'points4');
  expect(Math.max(...own.map((value, i) => Math.abs(value - (i % 2 ? 0 : 8) - second[i])))).toBeLessThan(1.5);
});

test("one subject's correction teaches the dataset's habit to another, and a misplaced label does not", async () => {
  const { suggested, labelFirst } = await twoSubjects();
  const [fit, before] = [await suggested(1), await suggested(2)];
  const lowered = (by: number) => fit.map((value, i) => value + (i % 2) * by);
  await labelFirst(lowered(2));
  const moves = (await suggested(2)).map((value, i) => value - before[i]);
  expect(mean(moves.filter((_, i) => i % 2))).toBeGreaterThan(0.7);
  await labelFirst(lowered(20));
  expect(await suggested(2)).toEqual(before);
});
