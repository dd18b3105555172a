import { availableParallelism } from 'node:os';
import { pMapIterable } from 'p-map';
import { threadCount } from '../contracts/job.ts';
import { InputError } from '../core/errors.ts';
import type { Frame, GreyImage, Media, Skipped } from '../core/records/frame.ts';
import { mediaName } from '../formats/media/media-fault.ts';
import { readGrey } from '../formats/media/read-media.ts';
import { reasonOf } from '../formats/text.ts';
import type { JobContext } from './job-context.ts';
import { noteRead, requireSource } from './lost-source.ts';
import { readingMedia, type ReadingContext } from './reading.ts';

const THREADS = threadCount(process.env, availableParallelism());
/**
 * The pictures that are being decoded, or wait to be taken. A small one's decode is several short steps with waits
 * between them, so few would leave cores idle. Large ones keep a core busy each, and many would only fill the memory.
 */
const AHEAD = { most: 4 + 4 * THREADS, fewest: 1 + THREADS, bytes: 32_000_000 };
const BATCH = { frames: 16, pixels: 16_000_000 };

export type DecodingContext = ReadingContext & Pick<JobContext, 'signal'>;

export type Decoded<Image = GreyImage, Item = Frame> =
  { frame: Item; image: Image } | { frame: Item; fault: string };

/** Decodes a few frames ahead and yields them in order. One that cannot be read comes with its fault. */
export async function* decodedFrames<Image = GreyImage, Item extends { media: Media } = Frame>(
  frames: AsyncIterable<Item> | Iterable<Item>,
  context: DecodingContext,
  read = readGrey as (media: Media) => Promise<Image>,
): AsyncGenerator<Decoded<Image, Item>> {
  let [taken, ahead] = [0, AHEAD.fewest];
  let room = Promise.withResolvers<void>();
  let turn = Promise.resolve();
  const decode = async (frame: Item, index: number): Promise<Decoded<Image, Item>> => {
    // Decodes start in order, or a video's reader would have to go back.
    await (turn = turn.then(async () => {
      while (index >= taken + ahead) await room.promise;
    }));
    context.signal.throwIfAborted();
    try {
      const image = await readingMedia(context, frame.media.path, () => read(frame.media));
      noteRead(context.signal, frame.media.path);
      ahead = Math.max(AHEAD.fewest, AHEAD.bytes / ((image as Partial<GreyImage>).pixels?.length ?? 1));
      return { frame, image };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      requireSource(context.signal);
      return { frame, fault: error.message };
    }
  };
  for await (const decoded of pMapIterable(frames, decode, { concurrency: AHEAD.most })) {
    taken++;
    room.resolve();
    room = Promise.withResolvers();
    yield decoded;
  }
}

/** Leaves the file's name out of the reason, since a report's lines already begin with it. */
export function skippedFrame({ frame, fault }: { frame: { media: Media }; fault: string }): Skipped {
  const file = mediaName(frame.media);
  return { file, reason: reasonOf(fault, file) };
}

/**
 * Yields a video's frames in batches, since a message for each small frame would cost as much as decoding it. The
 * first batch holds one frame, whose size sets that of the others.
 */
export async function* decodedBatches(
  frames: AsyncIterable<Frame>,
  context: DecodingContext,
  read: (media: Media) => Promise<GreyImage>,
): AsyncGenerator<Decoded[]> {
  const quiet: typeof context = { ...context, reading: (_, work) => work() };
  const batch: Frame[] = [];
  let size = 1;
  const decode = (): Promise<Decoded[]> =>
    context.reading(batch[0]!.media.path, () => Array.fromAsync(decodedFrames(batch.splice(0), quiet, read)));
  for await (const frame of frames) {
    if (batch.push(frame) < size) continue;
    const decoded = await decode();
    const [first] = decoded;
    if (first && 'image' in first)
      size = Math.min(BATCH.frames, BATCH.pixels / (first.image.width * first.image.height));
    yield decoded;
  }
  if (batch.length > 0) yield decode();
}
