import { pMapIterable } from 'p-map';
import type { PosedFrame, PoseParams, PoseResult } from '../../contracts/pose-job.ts';
import type { PosedFace } from '../../core/pose/estimator.ts';
import type { Frame, Media, Skipped } from '../../core/records/frame.ts';
import { decodedFrames, skippedFrame, type Decoded } from '../decoded-frames.ts';
import { sendingRows, type Sink } from '../frame-rows.ts';
import { framesOf, totalOf, withoutLabels } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { writePoseTable } from '../pose-table.ts';
import { ThreadPool } from '../threads/pool.ts';

export const pose: Handler<'pose'> = (params, context) => {
  const { out } = params;
  const run = (sink: Sink<PosedFrame>): Promise<PoseResult> => poseInto(sink, params, context);
  if (!out) return sendingRows(context, run);
  return writePoseTable(out, (add) => run((frame, { face }) => add(frame, face)));
};

async function poseInto(
  sink: Sink<PosedFrame>,
  { source, method }: PoseParams,
  context: JobContext<PosedFrame, Frame>,
): Promise<PoseResult> {
  await using pool = new ThreadPool('pose');
  const result = { frames: 0, found: 0, skipped: [] as Skipped[] };
  let readable = 0;
  // A video stays on one thread, which follows its face; anything else goes to the next.
  let turn = -1;
  let last: Media | undefined;
  const estimate = async (decoded: Decoded): Promise<Decoded & { face?: PosedFace }> => {
    if ('fault' in decoded) return decoded;
    const { media } = decoded.frame;
    const follows = media.path === last?.path && last.frame !== undefined && media.frame === last.frame + 1;
    last = media;
    if (!follows) turn++;
    return { ...decoded, face: await pool.thread(turn).estimatePose(method, decoded.image, follows) };
  };
  const frames = decodedFrames(framesOf(withoutLabels(source), context, result.skipped), context);
  const concurrency = 2 * pool.size;
  for await (const posed of pMapIterable(frames, estimate, { concurrency, backpressure: 2 * concurrency })) {
    if ('fault' in posed) result.skipped.push(skippedFrame(posed));
    else readable++;
    if (posed.face) result.found++;
    await sink(posed.frame, 'fault' in posed ? { fault: posed.fault } : { face: posed.face });
    context.progress({ step: 'Estimating pose', done: ++result.frames, total: totalOf(source) });
  }
  if (readable === 0 && source.kind === 'paths')
    throw nothingFound(source, 'readable images', result.skipped);
  return result;
}
