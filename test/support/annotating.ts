import { randomUUID } from 'node:crypto';
import sharp from 'sharp';
import { onTestFinished, vi } from 'vitest';
import { WorkerProcess } from '../../src/main/jobs/worker-process.ts';
import { handlers } from '../../src/worker/handlers.ts';
import { franck } from './pictures.ts';

export const MODEL = 'face68';

/** Small frames of one face, which moves a pixel to the left in each. */
export function clipFrames(count: number) {
  const frame = (left: number) =>
    sharp(franck).resize(200).extract({ left, top: 0, width: 180, height: 150 }).png().toBuffer();
  return Promise.all(Array.from({ length: count }, (_, left) => frame(left)));
}

/** Runs jobs in the test's own process, since starting a worker takes longer than all of their work. */
export function runJobsInProcess() {
  const spy = vi
    .spyOn(WorkerProcess.prototype, 'run')
    .mockImplementation(async (name, params, hooks: any = {}) => {
      const handler: any = await handlers[name]();
      const context = {
        signal: new AbortController().signal,
        progress() {},
        reading: (_file, read) => read(),
        send: async (rows) => hooks.onRows?.(rows),
        async *input() {
          for await (const batch of hooks.input ?? []) yield* batch;
        },
      };
      return structuredClone(await handler(structuredClone(params), context));
    });
  onTestFinished(() => spy.mockRestore());
}

export function editOf(frame, faces, kind = 'corrected'): any {
  const step = { title: 'Move', joins: false, token: randomUUID() };
  return { frameId: frame.id, basedOn: frame.labelId, faces, kind, ...step };
}

/** The faces with one point of the first moved to the right. */
export function nudged([{ landmarks }, ...others]: any[], point: number, by: number) {
  const points = landmarks.points.with(2 * point, landmarks.points[2 * point] + by);
  return [{ landmarks: { scheme: landmarks.scheme, points } }, ...others];
}

/** The status of a frame's subject, once its refits are up to date. */
export function settled(api, frameId = 1, model = MODEL): Promise<any> {
  const upToDate = async () => {
    const status = await api.personalisation.status.query({ frameId, model });
    return status.waiting === 0 && status;
  };
  return vi.waitUntil(upToDate, { timeout: 100_000, interval: 5 });
}
