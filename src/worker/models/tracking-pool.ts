import { isMarkedAsUntransferable } from 'node:worker_threads';
import { transfer } from 'comlink';
import { pMapIterable } from 'p-map';
import { InputError } from '../../core/errors.ts';
import { checkAdaptation, refinerRefusal } from '../../core/models/registry.ts';
import type { Frame, GreyImage } from '../../core/records/frame.ts';
import type { Size } from '../../core/shapes/pixel-aspect.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { withSettledIds } from '../../core/tracking/settled-ids.ts';
import { ShotSegmenter, type ShotPosition } from '../../core/tracking/video/shot-segmenter.ts';
import { readBoxes } from '../../formats/labels/boxes.ts';
import { readGrey, readLuma } from '../../formats/media/read-media.ts';
import { decodedBatches, decodedFrames, type Decoded, type DecodingContext } from '../decoded-frames.ts';
import { ThreadPool, type RemoteThread } from '../threads/pool.ts';
import type { TrackerSpec, TrackingInput, TrackingOutput } from '../threads/tracking-work.ts';
import { mapVideosInParallel } from './parallel-videos.ts';

/** One batch runs and one waits, so that a thread never idles while its result is handled. */
const BATCHES_PER_THREAD = 2;
/** For a video, a third batch is decoded meanwhile. */
const VIDEO_BATCHES = 3;
/**
 * V8 collects all its garbage when the memory that it counts has doubled, which one large photo would bring about.
 * It counts a buffer of this size too, which takes no real memory, since nothing is ever written to it.
 */
const COLLECTOR_HEADROOM = 128 << 20;

/** `faces` has an entry for each tracker. */
export type Tracked<Note> =
  | {
      frame: Frame;
      faces: TrackingOutput['faces'];
      estimated?: TrackingOutput['estimated'];
      note: Note;
      size: Size;
      place: ShotPosition;
      othersSeen?: boolean;
    }
  | { frame: Frame; fault: string };

/** Takes what the caller will need from a picture. If that is the same for all, no digest is taken of any. */
export type NoteOf<Note> = ((image: GreyImage, frame: Frame) => Note) | { always: Note };

export function noBoxMatches(boxes: string): InputError {
  return new InputError(`${boxes}: None of its rows names one of the images.`);
}

export function checkTracker({ model, settings }: TrackerSpec): void {
  if (settings.online) checkAdaptation(model.card, settings.online);
  // Plain fits must not pass for refined ones.
  const refusal = settings.refine && refinerRefusal(model);
  if (refusal) throw new InputError(`${refusal} Leave out --refine.`);
}

/** Runs the same trackers on every thread, and gives the frames back in their order. */
export class TrackingPool implements AsyncDisposable {
  /** Frames that the CSV of boxes had no row for. */
  withoutBox = 0;
  withBox = 0;
  /** For a reader that is slower than tracking, since the results would only wait in memory. */
  oneVideoAtATime = false;
  readonly headroom: ArrayBuffer = new ArrayBuffer(COLLECTOR_HEADROOM);
  private readonly pool = new ThreadPool('tracking');
  private readonly specs: TrackerSpec[];
  private readonly boxes: { path?: string; of: (frame: Frame) => Box[] } | undefined;
  private readonly frameByFrame: boolean;
  private readonly threads: number;
  private readonly inFlight: number[] = [];
  private readonly loading: Promise<void>[] = [];

  /** `boxes` is the path of a CSV of boxes, or says which boxes a frame has. */
  constructor(
    specs: TrackerSpec[],
    boxes: string | ((frame: Frame) => Box[]) | undefined,
    frameByFrame = false,
  ) {
    specs.forEach(checkTracker);
    this.specs = specs;
    this.frameByFrame = frameByFrame;
    this.threads = specs.some(({ settings }) => settings.online) ? 1 : this.pool.size;
    this.boxes = typeof boxes === 'string' ? { path: boxes, of: readBoxes(boxes) } : boxes && { of: boxes };
    this.startThread();
  }

  /** Trackers that adapt use only this thread, since each frame depends on those before it. */
  get firstThread(): RemoteThread<'tracking'> {
    return this.pool.thread(0);
  }

  /** Pictures are freed at once, so `noteOf` takes from each what the caller will need. */
  async *trackFrames<Note>(
    frames: AsyncIterable<Frame>,
    context: DecodingContext,
    noteOf: NoteOf<Note>,
  ): AsyncGenerator<Tracked<Note>> {
    yield* this.trackPart(frames, context, noteOf);
    if (this.boxes?.path && this.withoutBox > 0 && this.withBox === 0) throw noBoxMatches(this.boxes.path);
  }

  /** Tracks a part of the input, for which the CSV of boxes may have no row at all. */
  trackPart<Note>(
    frames: AsyncIterable<Frame>,
    context: DecodingContext,
    noteOf: NoteOf<Note>,
  ): AsyncGenerator<Tracked<Note>> {
    return mapVideosInParallel(
      frames,
      this.frameByFrame || this.oneVideoAtATime ? 1 : this.threads,
      (part, slot) => {
        const exact = !('always' in noteOf) || this.specs.some(({ model }) => model.card.exactGrey);
        const read = exact ? readGrey : readLuma;
        const batches = (part.isVideo ? decodedBatches : decodedFrames)(part.frames, context, read);
        return withSettledIds(this.trackInSlot(batches, slot, part.isVideo && !this.frameByFrame, noteOf));
      },
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool[Symbol.asyncDispose]();
  }

  private startThread(): void {
    this.loading.push(this.pool.thread(this.inFlight.length).loadTrackers(this.specs));
    this.inFlight.push(0);
  }

  private idlestThread(): number {
    const { inFlight } = this;
    if (Math.min(...inFlight) >= BATCHES_PER_THREAD && inFlight.length < this.threads) this.startThread();
    return inFlight.indexOf(Math.min(...inFlight));
  }

  /** Photos go to any thread. Frames that follow one another stay on one, which remembers their faces. */
  private async *trackInSlot<Note>(
    batches: AsyncIterable<Decoded | Decoded[]>,
    slot: number,
    pinned: boolean,
    noteOf: NoteOf<Note>,
  ): AsyncGenerator<Tracked<Note>> {
    const { inFlight } = this;
    const continuity = new ShotSegmenter();
    let thread = pinned ? slot : 0;
    if (pinned) while (inFlight.length <= slot) this.startThread();
    const inputOf = ({ frame, image }: { frame: Frame; image: GreyImage }): TrackingInput => {
      const boxes = this.boxes?.of(frame) ?? [];
      if (this.boxes) this[boxes.length > 0 ? 'withBox' : 'withoutBox']++;
      const place = this.frameByFrame ? 'photo' : continuity.positionOf(frame, image);
      return {
        image,
        boxes,
        subject: frame.subject,
        place,
        inVideo: pinned,
        given: frame.given ? frame.faces : undefined,
      };
    };
    const trackBatch = async (next: Decoded | Decoded[]): Promise<Tracked<Note>[]> => {
      const batch = [next].flat();
      const pictures = batch.filter((decoded) => 'image' in decoded);
      const inputs = pictures.map(inputOf);
      if (!pinned && inputs[0] && inputs[0].place !== 'next') thread = this.idlestThread();
      const index = thread;
      const notes = pictures.map(({ image, frame }) =>
        'always' in noteOf ? noteOf.always : noteOf(image, frame),
      );
      // Pixels are handed over, unless they belong to libvips.
      const handed = inputs
        .map(({ image }) => image.pixels.buffer)
        .filter((own) => !isMarkedAsUntransferable(own));
      inFlight[index]!++;
      const tracking = this.pool.thread(index).track(transfer(inputs, handed), slot);
      const [outputs] = await Promise.all([tracking, this.loading[index]]);
      inFlight[index]!--;
      return batch.map((decoded) => {
        if ('fault' in decoded) return decoded;
        const { frame, image } = decoded;
        const { width, height } = image.stored ?? image;
        const { place } = inputs.shift()!;
        return { frame, ...outputs.shift()!, note: notes.shift()!, size: { width, height }, place };
      });
    };
    const concurrency = pinned ? VIDEO_BATCHES : BATCHES_PER_THREAD * this.threads;
    for await (const batch of pMapIterable(batches, trackBatch, {
      concurrency,
      backpressure: 2 * concurrency,
    }))
      yield* batch;
  }
}
