import { readFileSync, writeFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stepTimer } from '../../../src/main/jobs/queue.ts';
import { WorkerCrash, WorkerProcess } from '../../../src/main/jobs/worker-process.ts';
import { addFrames, openLab } from '../../support/lab.ts';
import { franck } from '../../support/pictures.ts';
import { scratch } from '../../support/scratch.ts';

test('time left follows the pace of the present step', () => {
  const left = stepTimer();
  const at = (ms: number, step: string, done: number, total?: number) => left({ step, done, total }, ms);
  expect([
    at(0, 'a', 10, 100),
    at(2000, 'a', 40, 100),
    at(3000, 'b', 1, 5),
    at(9000, 'b', 4, 5),
    at(9999, 'c', 3),
  ]).toEqual([undefined, 4000, undefined, 2000, undefined]);
});

test('a worker that hangs on a file is ended, and the file is named', async () => {
  // Stands in for a decoder that never returns, just after the worker has said what it is reading.
  const hang = `const send = process.send.bind(process);
    process.send = (report) => { send(report); if (report.files?.length) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); };`;
  const worker = new WorkerProcess(
    { node: [`--import=data:text/javascript,${encodeURIComponent(hang)}`] },
    100,
  );
  onTestFinished(() => worker.close());
  const reading = worker.run('picture', { media: { path: franck } });
  const pid = worker.pid!;
  await expect(reading).rejects.toThrow(`hung while reading ${franck}`);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 20_000);
});

test('the file that crashes workers is marked broken and passed, until it is replaced', async () => {
  const { api, library, resultOf, frames, picture } = openLab();
  const root = scratch({ 'bad.jpg': readFileSync(franck), 'good.jpg': readFileSync(franck) });
  addFrames(library, 'set', [{ name: 'bad.jpg' }, { name: 'good.jpg' }], root);
  const real = Reflect.get(WorkerProcess.prototype, 'run');
  const crashing = vi.spyOn(WorkerProcess.prototype, 'run').mockImplementation(function (
    name,
    params,
    hooks: any,
  ) {
    const files = [...(hooks?.input ?? [])].flat().map(({ media }) => media.path);
    if (files.includes(join(root, 'bad.jpg'))) return Promise.reject(new WorkerCrash('crashed', files));
    return real.call(this, name, params, hooks);
  });
  onTestFinished(() => crashing.mockRestore());

  expect(await resultOf(api.runs.track.mutate({ filter: {}, model: 'eyes14' }))).toMatchObject({
    run: { frames: 1, complete: true },
    skipped: [{ file: 'bad.jpg' }],
  });
  expect(await frames({ broken: true })).toMatchObject([{ name: 'bad.jpg' }]);
  expect(await (await picture(1)).text()).toContain('crashes or hangs');
  writeFileSync(join(root, 'bad.jpg'), Buffer.concat([readFileSync(franck), Buffer.of(0)]));
  expect((await api.frames.get.query({ frameId: 1 })).fault).toBeNull();
});

test('a background job gives way to other work', async () => {
  const worker = new WorkerProcess();
  onTestFinished(() => worker.close());
  const reading = worker.run('picture', { media: { path: franck } }, { background: true });
  expect(getPriority(worker.pid)).toBeGreaterThan(0);
  await reading;
});

test('an import passes over a file that has crashed two scans', async () => {
  const { api, resultOf } = openLab();
  const path = scratch({ 'bad.mp4': 'video', 'good.jpg': readFileSync(franck) });
  const crash = () => Promise.reject(new WorkerCrash('crashed', [join(path, 'bad.mp4')]));
  const crashing = vi
    .spyOn(WorkerProcess.prototype, 'run')
    .mockImplementationOnce(crash)
    .mockImplementationOnce(crash);
  onTestFinished(() => crashing.mockRestore());
  expect(await resultOf(api.datasets.import.mutate({ path, name: 'set' }))).toMatchObject({
    images: 1,
    skipped: [{ file: 'bad.mp4', reason: expect.stringContaining('crashes or hangs') }],
  });
});

test('a closed worker starts no new process', async () => {
  const worker = new WorkerProcess();
  worker.close();
  await expect(worker.run('picture', { media: { path: franck } })).rejects.toThrow('Cancelled');
  expect(worker.pid).toBeUndefined();
});
