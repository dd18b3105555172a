import { createHash } from 'node:crypto';
import { shareOf, type Shard } from '../../contracts/shards.ts';
import type { Frame } from '../../core/records/frame.ts';
import { isShotBoundary } from '../../core/tracking/video/shot-segmenter.ts';
import { statOf } from '../../files/paths.ts';
import { decodedFrames, type DecodingContext } from '../decoded-frames.ts';

/** The digest is the same wherever the files are mounted. */
export async function survey(frames: AsyncIterable<Frame>): Promise<{ total: number; digest: string }> {
  const digest = createHash('sha256');
  let total = 0;
  let lastPath: string | undefined;
  for await (const { name, media, subject, faces } of frames) {
    const size = media.path === lastPath ? undefined : statOf(media.path)?.size;
    lastPath = media.path;
    digest.update(JSON.stringify([name, media.frame, media.entry, size, subject, faces]));
    total++;
  }
  return { total, digest: digest.digest('hex') };
}

/** Whether a shard may end between two frames, which is so if a job carries no state from one to the next. */
async function mayCut(pair: [Frame, Frame], bySubject: boolean, context: DecodingContext): Promise<boolean> {
  const [before, after] = pair;
  if (bySubject && before.subject === after.subject) return false;
  if (after.media.frame !== undefined && before.media.path === after.media.path) return false;
  // A job's state carries over a frame that cannot be read.
  const [a, b] = await Array.fromAsync(decodedFrames(pair, context));
  return 'image' in a! && 'image' in b! && isShotBoundary(a, b);
}

/** Selects a shard's frames: an equal part of the input, with each end moved on to where it may be cut. */
export class Share {
  /** The number of frames before the shard's, which is known once they have all been taken. */
  start = 0;
  private readonly equal: { start: number; end: number };
  private readonly bySubject: boolean;

  constructor(shard: Shard, total: number, bySubject: boolean) {
    this.equal = shareOf(shard, total);
    this.bySubject = bySubject;
  }

  async *of(frames: AsyncIterable<Frame>, context: DecodingContext): AsyncGenerator<Frame> {
    let before: Frame | undefined;
    let begun = false;
    let position = 0;
    for await (const frame of frames) {
      const due = position >= (begun ? this.equal.end : this.equal.start);
      if (due && (!before || (await mayCut([before, frame], this.bySubject, context)))) {
        if (position >= this.equal.end) return;
        begun = true;
      }
      if (begun) yield frame;
      else this.start++;
      before = frame;
      position++;
    }
  }
}
