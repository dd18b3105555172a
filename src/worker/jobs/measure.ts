import { pMapIterable } from 'p-map';
import type { PosedFrame, PoseMethod, PoseParams, PoseResult } from '../../contracts/pose-job.ts';
import { inStoredPixels } from '../../core/shapes/pixel-aspect.ts';
import type { PosedFace } from '../../core/measures/pose/estimator.ts';
import type { Frame, Media, Skipped } from '../../core/records/frame.ts';
import { decodedFrames, skippedFrame, type Decoded, type DecodingContext } from '../decoded-frames.ts';
import { sendingRows, type Sink } from '../frame-rows.ts';
import { framesOf, totalOf, withoutLabels } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { writePoseTable } from '../pose-table.ts';
import { ThreadPool } from '../threads/pool.ts';

type Posed = { frame: Frame; face?: PosedFace } | { frame: Frame; fault: string };

export const pose: Handler<'pose'> = ({ source, method, out }, context) => {
  const skipped: Skipped[] = [];
  const frames = framesOf(withoutLabels(source), context, skipped);
  return reportPoses(posedFrames(frames, method, context), { source, out, skipped }, context);
};

export async function* posedFrames(
  frames: AsyncIterable<Frame>,
  method: PoseMethod,
  context: DecodingContext,
): AsyncGenerator<Posed> {
  await using pool = new ThreadPool('pose');
  // A video stays on one thread, which follows its face; anything else goes to the next.
  let turn = -1;
  let last: Media | undefined;
  const estimate = async (decoded: Decoded): Promise<Posed> => {
    if ('fault' in decoded) return decoded;
    const { frame, image } = decoded;
    const { media } = frame;
    const follows = media.path === last?.path && last.frame !== undefined && media.frame === last.frame + 1;
    last = media;
    if (!follows) turn++;
    const face = await pool.thread(turn).estimatePose(method, image, follows);
    return { frame, face: face && inStoredPixels(frame.displaySize, face) };
  };
  const concurrency = 2 * pool.size;
  yield* pMapIterable(decodedFrames(frames, context), estimate, {
    concurrency,
    backpressure: 2 * concurrency,
  });
}

/** Writes poses to `out`, or sends them to main. */
export function reportPoses(
  frames: AsyncIterable<Posed>,
  { source, out, skipped }: Pick<PoseParams, 'source' | 'out'> & { skipped: Skipped[] },
  context: JobContext<PosedFrame, unknown>,
): Promise<PoseResult> {
  const run = async (sink: Sink<PosedFrame>): Promise<PoseResult> => {
    const result = { frames: 0, found: 0, skipped };
    let readable = 0;
    for await (const posed of frames) {
      const { frame, ...row } = posed;
      if ('fault' in posed) skipped.push(skippedFrame(posed));
      else {
        readable++;
        if (posed.face) result.found++;
      }
      await sink(frame, row);
      context.progress({ step: 'Estimating pose', done: ++result.frames, total: totalOf(source) });
    }
    if (readable === 0 && source.kind === 'paths') throw nothingFound(source, 'readable images', skipped);
    return result;
  };
  if (!out) return sendingRows(context, run);
  return writePoseTable(out, (add) => run((frame, { face }) => add(frame, face)));
}
