import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openLab } from '../../support/lab.ts';
import { scratch } from '../../support/scratch.ts';

/** One generated face, 160 pixels wide. The second copy is stored 120 wide, as HDV squeezes its pictures. */
const CLIPS = ['face-square.mp4', 'face-wide.mp4'];

function expectSqueezed(wide: number[], square: number[]) {
  const unsqueezed = wide.map((value, i) => (i % 2 ? value : ((value + 0.5) * 4) / 3 - 0.5));
  expect(
    unsqueezed.reduce((sum, value, i) => sum + Math.abs(value - square[i]), 0) / wide.length,
  ).toBeLessThan(0.5);
}

test('a video with wide pixels is fitted unstretched, and its coordinates count the stored pixels', async () => {
  const { api, resultOf, frames, picture } = openLab();
  const path = scratch(
    Object.fromEntries(CLIPS.map((name) => [name, readFileSync(`test/fixtures/video/${name}`)])),
  );
  await resultOf(api.datasets.import.mutate({ path, name: 'clips' }));
  const { run } = await resultOf(api.runs.track.mutate({ filter: {}, model: 'face68' }));
  await api.runs.accept.mutate({ runId: run.id });
  await resultOf(api.measures.estimate.mutate({ filter: {}, measure: 'pose', method: 'auto' }));
  const [square, wide] = await frames();
  const pointsOf = (frame) => frame.faces[0].landmarks.points;
  expectSqueezed(pointsOf(wide), pointsOf(square));
  expect(
    Math.abs(wide.measurements[0].faces[0].values.yaw - square.measurements[0].faces[0].values.yaw),
  ).toBeLessThan(2);
  expect(wide.metadata.pixel_aspect).toBeCloseTo(4 / 3);
  const { headers } = await picture(wide.id);
  expect([headers.get('x-original-width'), Number(headers.get('x-pixel-aspect'))]).toEqual(['120', 4 / 3]);

  const refit = async (frame) => {
    const start = { kind: 'refit', points: pointsOf(frame), pins: [30] } as const;
    const [face] = await api.editing.suggest.query({
      frameId: frame.id,
      model: 'face68',
      scheme: 'face68',
      start,
    });
    return (face as any).landmarks.points;
  };
  expectSqueezed(await refit(wide), await refit(square));

  await api.labels.approve.mutate({ filter: {} });
  const out = `${scratch()}/labels.csv`;
  await resultOf(api.frames.export.mutate({ filter: { frameIds: [wide.id] }, format: 'csv', out }));
  const [header, row] = readFileSync(out, 'utf8')
    .split('\n')
    .map((line) => line.split(','));
  expect(Number(row[header.indexOf('x_16')])).toBeCloseTo(pointsOf(wide)[32]);
});
