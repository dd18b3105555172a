import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { WorkerProcess } from '../src/main/jobs/worker-process.ts';
import { cli, openLab } from './support/lab.ts';
import { scratch } from './support/scratch.ts';

const RELEASE = resolve('test/fixtures/released/0.1.0');
/** What is worked out again from the rest, or says what the library is doing now. */
const DERIVED = /^(sqlite_.*|library|frame_columns|run_scores|stale_.*)$/;

const rowsOf = (file: string) =>
  Papa.parse<any>(readFileSync(file, 'utf8'), { header: true, dynamicTyping: true, skipEmptyLines: true })
    .data;

/** Relaxed SIMD may round differently on another processor. */
const near = (value: number) => expect.closeTo(value, 1);

function expectTable(file: string, name: string, columns = /^(file|frame|success|confidence|[xy]_\d+)$/) {
  const expected = rowsOf(join(RELEASE, 'expected', name)).map((row) =>
    Object.fromEntries(
      Object.entries(row)
        .filter(([column]) => columns.test(column))
        .map(([column, value]) => [column, typeof value === 'number' ? near(value) : value]),
    ),
  );
  expect(expected.length).toBeGreaterThan(0);
  expect(rowsOf(file)).toMatchObject(expected);
}

function copyOfRelease() {
  const folder = scratch();
  for (const part of ['library', 'faces', 'photos'])
    cpSync(join(RELEASE, part), join(folder, part), { recursive: true });
  return folder;
}

test('each kind of model file fits as it did', async () => {
  const worker = new WorkerProcess();
  onTestFinished(() => worker.close());
  const source = { kind: 'paths', paths: [join(RELEASE, 'faces/sample-01')] } as const;
  for (const kind of ['sdm', 'views', 'aam', 'personal']) {
    const out = { path: join(scratch(), 'found.csv'), overwrite: false };
    const model = join(RELEASE, 'models', `${kind}.model`);
    await worker.run('track', { source, model, options: { frameByFrame: true }, out } as any);
    expectTable(out.path, `${kind}.csv`);
  }
});

test('a library keeps every row, its models fit as they did, and its backup restores', async () => {
  const folder = copyOfRelease();
  const before = new Database(join(copyOfRelease(), 'library/library.sqlite'));
  onTestFinished(() => void before.close());
  const [backup] = readdirSync(join(folder, 'library/backups'));
  const { dir, library, api, resultOf, close } = openLab(join(folder, 'library'));

  const tables = before
    .prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .pluck()
    .all();
  for (const table of tables.filter((name) => !DERIVED.test(name) && name !== 'poses')) {
    const count = `SELECT count(*) FROM ${table}`;
    expect([table, library.value(count)]).toEqual([table, before.prepare(count).pluck().get()]);
  }
  for (const table of ['frames', 'labels', 'run_frames', 'subjects', 'frame_marks', 'subject_marks']) {
    const all = `SELECT * FROM ${table}`;
    expect(library.rows(all)).toMatchObject(before.prepare(all).all());
  }

  await resultOf(api.datasets.relink.mutate({ datasetId: 1, root: join(folder, 'faces') }));
  await resultOf(api.datasets.relink.mutate({ datasetId: 2, root: join(folder, 'photos') }));
  const out = (name: string) => join(folder, name);
  const filter = { excluded: 'show' } as const;
  await resultOf(api.frames.export.mutate({ filter, format: 'csv', out: out('labels.csv') }));
  expectTable(out('labels.csv'), 'labels.csv', /^(file|frame|subject|[xy]_\d+|yaw|pitch|roll)$/);
  for (const [kind, model] of Object.entries({ generic: 'eyes', personal: 'eyes for sample-01' })) {
    const options = { frameByFrame: true };
    const { run } = await resultOf(api.runs.track.mutate({ filter: { splits: ['test'] }, model, options }));
    await resultOf(
      api.frames.export.mutate({ filter, runId: run.id, format: 'csv', out: out(`${kind}.csv`) }),
    );
    expectTable(out(`${kind}.csv`), `library-${kind}.csv`, /^[xy]_\d+$/);
  }
  expect(await api.experiments.report.query({ experimentId: 1 })).toBeDefined();

  await close();
  expect(await cli('backup', 'restore', backup!, '--library', dir)).toMatchObject({ code: 0 });
  expect((await cli('frames', '--json', '--library', dir)).stdout).toContain('sample-03/01-talk/0004.jpg');
});

test('stored poses, and the filters and jobs that name them, become those of the pose measure', async () => {
  const dir = join(copyOfRelease(), 'library');
  const before = new Database(join(dir, 'library.sqlite'));
  const pose = { method: 'auto', yaw: { min: -90 }, classes: ['frontal'] };
  before.exec(`
    INSERT INTO poses SELECT min(id), 'aam', 1, 'none', NULL, NULL, NULL, NULL FROM frames;
    INSERT INTO saved_filters VALUES ('frontal', '${JSON.stringify({ excluded: 'show', pose })}');
    UPDATE runs SET recipe = json_set(recipe, '$.filter.pose', json('{"method":"auto"}'))`);
  const poses = before.prepare<[], any>("SELECT * FROM poses WHERE class != 'none'").all();
  before.close();
  expect(poses.length).toBeGreaterThan(0);

  const { api, library, frames } = openLab(dir);
  const all = await frames({ excluded: 'show' });
  for (const { frame_id, method, yaw, pitch, roll, class: name } of poses) {
    const faces = [
      { box: expect.objectContaining({ x: expect.any(Number) }), values: { yaw, pitch, roll, class: name } },
    ];
    expect(all.find(({ id }) => id === frame_id)!.measurements).toContainEqual({
      measure: 'pose',
      method,
      faces,
    });
  }
  const { filter } = (await api.filters.list.query()).find(({ name }) => name === 'frontal')!;
  const fields = { yaw: { min: -90 }, class: ['frontal'] };
  expect(filter).toEqual({ excluded: 'show', measures: { pose: { method: 'auto', fields } } });
  expect(await api.frames.count.query({ filter })).toBe(
    poses.filter((one) => one.class === 'frontal').length,
  );
  const missed = { pose: { method: 'aam', fields: { class: ['none'] } } };
  expect(await frames({ excluded: 'show', measures: missed })).toHaveLength(1);
  expect(library.value("SELECT recipe ->> '$.filter.measures.pose.method' FROM runs")).toBe('auto');
  expect(library.values("SELECT request ->> '$.measure' FROM jobs WHERE kind = 'measure'")).toEqual(['pose']);
});
