import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import type { Frame } from '../../core/records/frame.ts';

/** The next video can start only once all frames of this one are listed. This allows for over two hours of video. */
const FRAMES_AHEAD = 250_000;
/** Results that wait for earlier videos, in all slots together: about 300 MB at most. */
const RESULTS_AHEAD = 120_000;

/** A video, or the images between two. It fills while the generator is asked for the next. */
export interface Part {
  frames: AsyncIterable<Frame>;
  isVideo: boolean;
}

/** A stream's error reaches whoever reads it, however much later. */
function ignore(): void {}

async function* partsOf(
  frames: AsyncIterable<Frame>,
  ahead: number,
  signal: AbortSignal,
): AsyncGenerator<Part> {
  let stream: PassThrough | undefined;
  let video: string | undefined;
  try {
    for await (const frame of frames) {
      const path = frame.media.frame === undefined ? undefined : frame.media.path;
      if (!stream || path !== video) {
        stream?.end();
        video = path;
        const writableHighWaterMark = video === undefined ? 1 : ahead;
        stream = new PassThrough({ objectMode: true, writableHighWaterMark, signal }).on('error', ignore);
        yield { frames: stream, isVideo: video !== undefined };
      }
      if (!stream.write(frame)) await once(stream, 'drain', { signal });
    }
  } finally {
    stream?.end();
  }
}

/** Works on up to `slots` videos at once, and gives the results in the frames' order. */
export async function* mapVideosInParallel<Result>(
  frames: AsyncIterable<Frame>,
  slots: number,
  work: (part: Part, slot: number) => AsyncIterable<Result>,
): AsyncGenerator<Result> {
  const ended = new AbortController();
  const { signal } = ended;
  const parts = partsOf(frames, slots > 1 ? FRAMES_AHEAD : 1, signal);
  let upcoming = parts.next();
  const start = (slot: number): Promise<AsyncIterable<Result> | undefined> => {
    const started = upcoming.then(({ done, value }) => {
      if (done) return undefined;
      const highWaterMark = slots > 1 ? Math.ceil(RESULTS_AHEAD / slots) : 1;
      const results = Readable.from(work(value, slot), { highWaterMark, signal }).on('error', ignore);
      results.read(0);
      return results;
    });
    upcoming = parts.next();
    for (const promise of [started, upcoming]) promise.catch(ignore);
    return started;
  };
  const running = Array.from({ length: slots }, (_, slot) => start(slot));
  try {
    for (let slot = 0, results; (results = await running[slot]); slot = (slot + 1) % slots) {
      yield* results;
      running[slot] = start(slot);
    }
  } finally {
    ended.abort();
    parts.return(undefined).catch(ignore);
  }
}
