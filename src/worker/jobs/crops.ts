import { pMapIterable } from 'p-map';
import type { ExportResult } from '../../contracts/export.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame, Media } from '../../core/records/frame.ts';
import { counted } from '../../core/wording.ts';
import { predictedNote } from '../../formats/exporters/export-counts.ts';
import { frameStem } from '../../formats/exporters/exporter.ts';
import { CROP_COLUMNS, CROP_TABLE_NAME } from '../../formats/labels/crop-table.ts';
import type { Raster } from '../../formats/media/raster.ts';
import { readGrey, readRaster } from '../../formats/media/read-media.ts';
import { pipelineOf } from '../../formats/media/still.ts';
import type { CropPlan } from '../crops/crop-plan.ts';
import { cropRow } from '../crops/crop-row.ts';
import { cutCrop } from '../crops/cut-crop.ts';
import { FramePlanner, type PlannedFrame } from '../crops/frame-planner.ts';
import { withTrackedFaces } from '../crops/tracked-frames.ts';
import { decodedFrames, skippedFrame, type Decoded } from '../decoded-frames.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { Handler } from '../job-context.ts';
import { writeWholeFolder } from '../output.ts';

const SIZES = { least: 8, most: 2048 };
/** Encoding runs on Node's thread pool, beside the cutting. */
const ENCODES_IN_FLIGHT = 4;

const KINDS = {
  faces: { size: 256, read: readRaster, needs: 'landmarks or a box' },
  eyes: {
    size: 60,
    read: async (media: Media): Promise<Raster> => ({ ...(await readGrey(media)), channels: 1 }),
    needs: 'both corners of an eye',
  },
};

/** Replaces the decoded picture by a PNG for each of the plans. */
async function encoded(
  decoded: Decoded<Raster>,
  planner: FramePlanner,
): Promise<Decoded<Buffer[][], PlannedFrame>> {
  if ('fault' in decoded) return { ...decoded, frame: { ...decoded.frame, plans: [] } };
  const frame = planner.plan(decoded.frame, decoded.image);
  const png = (plan: CropPlan): Promise<Buffer> =>
    pipelineOf(cutCrop(decoded.image, plan)).png({ compressionLevel: 3 }).toBuffer();
  const pngs: Buffer[][] = [];
  for (const plans of frame.plans) pngs.push(await Promise.all(plans.map(png)));
  return { frame, image: pngs };
}

function whyNothing({ hiddenEyes, failedFits }: FramePlanner['leftOut'], needs: string): string {
  return hiddenEyes + failedFits > 0 ? 'Every eye is hidden, or its fit failed.' : `No face has ${needs}.`;
}

export const crops: Handler<'crops'> = async (params, context) => {
  const { source, kind, out, overwrite, tracking } = params;
  const { read, needs } = KINDS[kind];
  const size = params.size ?? KINDS[kind].size;
  if (!Number.isInteger(size) || size < SIZES.least || size > SIZES.most) {
    throw new InputError(`A crop's size must be a whole number from ${SIZES.least} to ${SIZES.most}.`);
  }
  const result: ExportResult = { frames: 0, faces: 0, notes: [], skipped: [] };
  const planner = new FramePlanner({ ...params, size });
  const { leftOut } = planner;
  let [done, predicted, unrotated] = [0, 0, 0];

  async function* frames(): AsyncGenerator<Frame> {
    for await (const frame of framesOf(source, context, result.skipped, { keepPredictions: true })) {
      if (tracking?.anew && frame.status === 'predicted') frame.faces = [];
      context.progress({ step: 'Cutting crops', done: ++done, total: totalOf(source) });
      if (tracking ?? frame.faces.length > 0) yield frame;
      else leftOut.frames++;
    }
  }

  await writeWholeFolder(out, { overwrite, notes: result.notes }, async (folder) => {
    let table = `${CROP_COLUMNS}\n`;
    const pictures = decodedFrames(
      tracking ? withTrackedFaces(frames(), tracking, context) : frames(),
      context,
      read,
    );
    const encode = (decoded: Decoded<Raster>): ReturnType<typeof encoded> => encoded(decoded, planner);
    for await (const decoded of pMapIterable(pictures, encode, { concurrency: ENCODES_IN_FLIGHT })) {
      if ('fault' in decoded) {
        result.skipped.push(skippedFrame(decoded));
        continue;
      }
      const { frame, image: pngs } = decoded;
      const written = new Set<number>();
      for (const [face, plans] of frame.plans.entries()) {
        const id = frame.faces[face]!.id ?? face;
        for (const [part, plan] of plans.entries()) {
          const name = `${frameStem(frame)}_${plan.part}${id === 0 ? '' : `-${id + 1}`}.png`;
          const refused = folder.add(name, pngs[face]![part]!, frame.media.path);
          if (refused) {
            result.skipped.push(refused);
            continue;
          }
          table += cropRow(name, frame, face, plan);
          written.add(face);
          if (plan.alignedBy === 'box') unrotated++;
        }
      }
      result.faces += written.size;
      if (written.size > 0) result.frames++;
      if (written.size > 0 && frame.status === 'predicted') predicted++;
    }
    if (result.faces === 0) {
      const [first] = result.skipped;
      const cause = first ? `${first.file}: ${first.reason}` : whyNothing(leftOut, needs);
      throw new InputError(`There is nothing to crop. ${cause}`);
    }
    folder.add(CROP_TABLE_NAME, table, out);
  });

  const { notes } = result;
  notes.unshift(`${CROP_TABLE_NAME} maps each crop to its source, in 0-based pixels of the upright picture.`);
  if (predicted) notes.push(predictedNote(predicted, `in the column "status" of ${CROP_TABLE_NAME}`));
  if (leftOut.frames)
    notes.push(`Left out ${counted(leftOut.frames, 'frame')} with no ${tracking ? '' : 'labelled '}face.`);
  if (leftOut.failedFits) notes.push(`Left out ${counted(leftOut.failedFits, 'face')} whose fit failed.`);
  if (leftOut.hiddenEyes) notes.push(`Left out ${counted(leftOut.hiddenEyes, 'hidden eye')}.`);
  if (leftOut.faces) notes.push(`Left out ${counted(leftOut.faces, 'face')} without ${needs}.`);
  if (unrotated) notes.push(`Cut out ${counted(unrotated, 'face')} unrotated, for want of both eyes.`);
  return result;
};
