import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { FrameSource } from '../../contracts/job.ts';
import { DEFAULT_MODEL, type StageReport } from '../../contracts/models.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import type { TrainingHost, TrainingThreads } from '../../core/models/interface/training.ts';
import type { Frame, GreyImage, Skipped } from '../../core/records/frame.ts';
import { mediaName } from '../../formats/media/media-fault.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import type { JobContext } from '../job-context.ts';
import { loadDetector } from '../models/detector.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { openModel } from '../models/model-store.ts';
import { pictureKey } from '../models/picture-key.ts';
import { loadKernels } from '../resources.ts';
import { ThreadPool } from '../threads/pool.ts';
import { FaceStore } from './face-store.ts';

function trainingThreads<Setup, Task, Result>(
  kernels: Kernels,
  kind: string,
): TrainingThreads<Setup, Task, Result> {
  const faces = new FaceStore();
  const pool = new ThreadPool('training');
  return {
    store: (crop) => faces.add(crop),
    async join(setup) {
      await pool.onAll((thread) => thread.join(kind, kernels.heap.memory, setup, faces.stored));
    },
    run: (task) => pool.onAll((thread) => thread.run(task)) as Promise<Result[]>,
    async [Symbol.asyncDispose]() {
      await pool[Symbol.asyncDispose]();
      faces[Symbol.dispose]();
    },
  };
}

/** Connects the trainer of the named kind of model to a job. */
export function trainingHost(
  kind: string,
  source: FrameSource,
  context: JobContext<StageReport, Frame>,
  skipped: Skipped[],
  { base = DEFAULT_MODEL, baseFile = base }: { base?: string; baseFile?: string } = {},
): TrainingHost {
  // A trainer may read the pictures more than once.
  const skip = (one: Skipped): void => {
    if (!skipped.some(({ file, reason }) => file === one.file && reason === one.reason)) skipped.push(one);
  };
  return {
    openBase: () => ({ name: baseFile === base ? basename(base) : base, model: openModel(baseFile) }),
    createKernels: () => loadKernels(),
    createDetector: loadDetector,
    createThreads: (kernels) => trainingThreads(kernels, kind),
    async *pictures(items, record) {
      let [done, read] = [0, 0];
      for await (const decoded of decodedFrames<GreyImage, (typeof items)[number]>(items, context)) {
        this.progress('Reading images', ++done, items.length);
        if ('fault' in decoded) skip(skippedFrame(decoded));
        else {
          read++;
          record.add(decoded.frame, pictureKey(decoded.image));
          yield { item: decoded.frame, image: decoded.image };
        }
      }
      if (read === 0) throw nothingFound(source, 'readable labelled images', skipped);
    },
    progress(step, done, total) {
      context.signal.throwIfAborted();
      context.progress({ step, done, total });
    },
    yieldToEventLoop: () => setImmediate(),
    reportStages: (errors, first = 1) => context.send(errors.map((nme, k) => ({ stage: first + k, nme }))),
    skip: (media, reason) => skip({ file: mediaName(media), reason }),
  };
}
