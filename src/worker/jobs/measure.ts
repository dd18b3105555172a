import { pMapIterable } from 'p-map';
import type {
  MeasureOptions,
  MeasureParams,
  MeasureResult,
  MeasureRow,
} from '../../contracts/measure-jobs.ts';
import type { MeasuredFace } from '../../core/measures/interface/measured-face.ts';
import { measureNamed } from '../../core/measures/registry.ts';
import type { Frame, Media, Skipped } from '../../core/records/frame.ts';
import { inStoredPixels } from '../../core/shapes/pixel-aspect.ts';
import { writeWholeFile } from '../../files/output-file.ts';
import { formatRow } from '../../formats/table.ts';
import { decodedFrames, skippedFrame, type Decoded, type DecodingContext } from '../decoded-frames.ts';
import { frameCells, sendingRows, type Sink } from '../frame-rows.ts';
import { framesOf, totalOf, withoutLabels } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { ThreadPool } from '../threads/pool.ts';

const FACE_COLUMNS = ['face', 'box_x', 'box_y', 'box_width', 'box_height'];

type Measured = { frame: Frame; faces: MeasuredFace[] } | { frame: Frame; fault: string };

export const measure: Handler<'measure'> = (params, context) => {
  const skipped: Skipped[] = [];
  const frames = framesOf(withoutLabels(params.source), context, skipped);
  return reportMeasures(measuredFrames(frames, params.options, context), { ...params, skipped }, context);
};

export const exportMeasure: Handler<'exportMeasure'> = ({ source, options, out }, context) =>
  writeTable(options, out, async (add) => {
    let done = 0;
    for await (const frame of context.input()) {
      context.signal.throwIfAborted();
      await add(frame, { faces: frame.measurements[0]!.faces });
      context.progress({ step: 'Exporting', done: ++done, total: totalOf(source) });
    }
  });

export async function* measuredFrames(
  frames: AsyncIterable<Frame>,
  options: MeasureOptions,
  context: DecodingContext,
): AsyncGenerator<Measured> {
  await using pool = new ThreadPool('measure');
  // A video stays on one thread, which follows its faces; anything else goes to the next.
  let turn = -1;
  let last: Media | undefined;
  const estimate = async (decoded: Decoded): Promise<Measured> => {
    if ('fault' in decoded) return decoded;
    const { frame, image } = decoded;
    const { media } = frame;
    const follows = media.path === last?.path && last.frame !== undefined && media.frame === last.frame + 1;
    last = media;
    if (!follows) turn++;
    const faces = await pool.thread(turn).estimate(options, image, follows);
    return { frame, faces: faces.map((face) => inStoredPixels(frame.displaySize, face)) };
  };
  const concurrency = 2 * pool.size;
  yield* pMapIterable(decodedFrames(frames, context), estimate, {
    concurrency,
    backpressure: 2 * concurrency,
  });
}

/** Writes the results to `out`, or sends them to main. */
export function reportMeasures(
  frames: AsyncIterable<Measured>,
  { source, options, out, skipped }: MeasureParams & { skipped: Skipped[] },
  context: JobContext<MeasureRow, unknown>,
): Promise<MeasureResult> {
  const step = `Estimating ${measureNamed(options.measure).label}`;
  const run = async (sink: Sink<MeasureRow>): Promise<MeasureResult> => {
    const result = { frames: 0, found: 0, skipped };
    let readable = 0;
    for await (const measured of frames) {
      const { frame, ...row } = measured;
      if ('fault' in measured) skipped.push(skippedFrame(measured));
      else {
        readable++;
        if (measured.faces.length > 0) result.found++;
      }
      await sink(frame, row);
      context.progress({ step, done: ++result.frames, total: totalOf(source) });
    }
    if (readable === 0 && source.kind === 'paths') throw nothingFound(source, 'readable images', skipped);
    return result;
  };
  return out ? writeTable(options, out, run) : sendingRows(context, run);
}

/** A frame has a row for each wanted face, or one empty row. A table of all faces also says where each is. */
function writeTable<Result>(
  options: MeasureOptions,
  out: NonNullable<MeasureParams['out']>,
  run: (add: Sink<MeasureRow>) => Promise<Result>,
): Promise<Result> {
  const names = measureNamed(options.measure).fields.map(({ name }) => name);
  const all = options.faces === 'all';
  return writeWholeFile(out.path, out, (file) => {
    file.write(formatRow(['file', 'frame', 'success', ...names, ...(all ? FACE_COLUMNS : [])]));
    return run((frame, { faces = [] }) => {
      const rows = all && faces.length > 0 ? faces : [faces[0]];
      rows.forEach((face, index) => {
        const values = names.map((name) => face?.values[name]);
        const place = all ? placeCells(face, index) : [];
        file.write(formatRow([...frameCells(frame), face ? 1 : 0, ...values, ...place]));
      });
    });
  });
}

function placeCells(face: MeasuredFace | undefined, index: number): (number | undefined)[] {
  if (!face) return FACE_COLUMNS.map(() => undefined);
  const { x, y, width, height } = face.box;
  return [index, ...[x, y, width, height].map(Math.round)];
}
