import { pMapIterable } from 'p-map';
import { adaptedStages } from '../../core/adaptation/opium.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame, Prediction } from '../../core/records/frame.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { readBoxes } from '../../formats/labels/boxes.ts';
import type { Decoded } from '../decoded-frames.ts';
import { ThreadPool, type RemoteThread } from '../threads/pool.ts';
import type { TrackerSpec } from '../threads/tracking-work.ts';

/** One at work and one waiting, so that a thread never idles while its result is handled. */
const FRAMES_PER_THREAD = 2;

/** `faces` has an entry for each tracker. */
export type Tracked =
  (Exclude<Decoded, { fault: string }> & { faces: Prediction[][] }) | { frame: Frame; fault: string };

export function noBoxMatches(boxes: string): InputError {
  return new InputError(`${boxes}: None of its rows names one of the images.`);
}

/** Runs the same trackers on every thread, and gives the frames back in their order. */
export class TrackingPool implements AsyncDisposable {
  /** Frames that the CSV of boxes had no row for. */
  withoutBox = 0;
  private withBox = 0;
  private readonly pool = new ThreadPool('tracking');
  private readonly specs: TrackerSpec[];
  private readonly boxes: { path: string; of: (frame: Frame) => Box[] } | undefined;
  private readonly inFlight: number[] = [];
  private readonly loading: Promise<void>[] = [];

  constructor(specs: TrackerSpec[], boxes: string | undefined) {
    for (const { model, settings } of specs) {
      if (!settings.online) continue;
      if ('kind' in model) throw new InputError('Only a single SDM can adapt while it tracks.');
      adaptedStages(model.stages.length, settings.online.stages);
    }
    this.specs = specs;
    this.boxes = boxes === undefined ? undefined : { path: boxes, of: readBoxes(boxes) };
    this.startThread();
  }

  /** The only one, when the trackers adapt: each frame then depends on those before it. */
  get firstThread(): RemoteThread<'tracking'> {
    return this.pool.thread(0);
  }

  async *track(frames: AsyncIterable<Decoded>): AsyncGenerator<Tracked> {
    const threads = this.specs.some(({ settings }) => settings.online) ? 1 : this.pool.size;
    const concurrency = FRAMES_PER_THREAD * threads;
    yield* pMapIterable(frames, (decoded) => this.trackOne(decoded, threads), {
      concurrency,
      backpressure: 2 * concurrency,
    });
    if (this.boxes && this.withoutBox > 0 && this.withBox === 0) throw noBoxMatches(this.boxes.path);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool[Symbol.asyncDispose]();
  }

  private startThread(): void {
    this.loading.push(this.pool.thread(this.inFlight.length).loadTrackers(this.specs));
    this.inFlight.push(0);
  }

  private async trackOne(decoded: Decoded, threads: number): Promise<Tracked> {
    if ('fault' in decoded) return decoded;
    const { inFlight } = this;
    const boxes = this.boxes?.of(decoded.frame) ?? [];
    if (this.boxes) this[boxes.length > 0 ? 'withBox' : 'withoutBox']++;
    if (Math.min(...inFlight) >= FRAMES_PER_THREAD && inFlight.length < threads) this.startThread();
    const index = inFlight.indexOf(Math.min(...inFlight));
    inFlight[index]!++;
    const tracking = this.pool.thread(index).track(decoded.image, { boxes, subject: decoded.frame.subject });
    const [faces] = await Promise.all([tracking, this.loading[index]]);
    inFlight[index]!--;
    return { ...decoded, faces };
  }
}
