import { faceToJson } from '../../../contracts/face-json.ts';
import type { FaceJson } from '../../../contracts/library.ts';
import type { LiveFit, LiveFrame } from '../../../contracts/live.ts';
import { WorkerProcess } from '../../jobs/worker-process.ts';
import type { Library } from '../../store/library.ts';
import { existingModelSource, modelName } from '../models/models.ts';
import { recordFrame } from './recordings.ts';

/** After this long without a frame the worker ends, and its online adaptation is lost. */
const IDLE_MS = 30_000;
/** A frame that takes longer is cancelled, which ends a worker that has hung. The next frame starts another worker. */
const FRAME_LIMIT_MS = 15_000;

/** The camera's frames have a worker of their own, so that no refit or thumbnail makes the picture stall. */
export class LiveService {
  private readonly library: Library;
  private readonly pending = new Set<Promise<unknown>>();
  private worker: WorkerProcess | undefined;
  private idle: NodeJS.Timeout | undefined;

  constructor(library: Library) {
    this.library = library;
  }

  /** A frame that is to be recorded is in the library by the time that this answers. */
  async fit(frame: LiveFrame): Promise<LiveFit<FaceJson>> {
    const fitting = this.fitAndRecord(frame);
    clearTimeout(this.idle);
    this.pending.add(fitting);
    try {
      return await fitting;
    } finally {
      this.pending.delete(fitting);
      if (this.pending.size === 0) this.idle = setTimeout(() => this.endWorker(), IDLE_MS).unref();
    }
  }

  /** Waits for the frames that have arrived. */
  async close(): Promise<void> {
    await Promise.allSettled(this.pending);
    this.endWorker();
  }

  private endWorker(): void {
    this.worker?.close();
    this.worker = undefined;
  }

  private async fitAndRecord({
    stream,
    model,
    online,
    record,
    ...frame
  }: LiveFrame): Promise<LiveFit<FaceJson>> {
    const jpeg = Buffer.from(frame.jpeg, 'base64');
    const params = { stream, model: existingModelSource(this.library, model), online, jpeg };
    const signal = AbortSignal.timeout(FRAME_LIMIT_MS);
    const { generic, adaptive, ...rest } = await (this.worker ??= new WorkerProcess())
      .run('live', params, { signal })
      .catch((error: unknown) => {
        throw signal.aborted ? new Error('The tracker stopped answering.') : error;
      });
    const note = `live: ${modelName(this.library, model)}${adaptive && online ? ` + ${online.method}` : ''}`;
    if (record) await recordFrame(this.library, record, jpeg, { face: adaptive ?? generic, note });
    return { ...rest, generic: generic && faceToJson(generic), adaptive: adaptive && faceToJson(adaptive) };
  }
}
