import { pMapIterable } from 'p-map';
import type { ExportResult } from '../../contracts/export.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame, Media } from '../../core/records/frame.ts';
import { counted } from '../../core/wording.ts';
import { predictedNote } from '../../formats/exporters/export-counts.ts';
import { frameStem } from '../../formats/exporters/exporter.ts';
import { CROP_COLUMNS, CROP_TABLE_NAME } from '../../formats/labels/crop-table.ts';
import { roundConfidence } from '../../formats/labels/label-format.ts';
import type { Raster } from '../../formats/media/raster.ts';
import { readGrey, readRaster } from '../../formats/media/read-media.ts';
import { pipelineOf } from '../../formats/media/still.ts';
import { formatRow } from '../../formats/table.ts';
import { roundCoordinate } from '../../formats/text.ts';
import { planEyes, planFace, type CropPlan } from '../crops/crop-plan.ts';
import { cutCrop } from '../crops/cut-crop.ts';
import { decodedFrames, skippedFrame, type Decoded } from '../decoded-frames.ts';
import { framesOf } from '../frames.ts';
import type { Handler } from '../job-context.ts';
import { writeWholeFolder } from '../output.ts';

const SIZES = { least: 8, most: 2048 };
/** Encoding runs on Node's thread pool, beside the cutting. */
const ENCODES_IN_FLIGHT = 4;

const KINDS = {
  faces: { size: 256, plan: planFace, read: readRaster, needs: 'landmarks or a box' },
  eyes: {
    size: 60,
    plan: planEyes,
    read: async (media: Media): Promise<Raster> => ({ ...(await readGrey(media)), channels: 1 }),
    needs: 'both corners of an eye',
  },
};

/** `plans` holds the crops of each of the frame's faces. */
type PlannedFrame = Frame & { plans: CropPlan[][] };

/** Replaces the decoded picture by a PNG for each of the plans. */
async function encoded(decoded: Decoded<Raster, PlannedFrame>): Promise<Decoded<Buffer[][], PlannedFrame>> {
  if ('fault' in decoded) return decoded;
  const { frame, image } = decoded;
  const png = (plan: CropPlan): Promise<Buffer> =>
    pipelineOf(cutCrop(image, plan)).png({ compressionLevel: 3 }).toBuffer();
  const pngs: Buffer[][] = [];
  for (const plans of frame.plans) pngs.push(await Promise.all(plans.map(png)));
  return { frame, image: pngs };
}

function tableRow(name: string, frame: Frame, face: number, plan: CropPlan): string {
  const { media } = frame;
  return formatRow([
    name,
    frame.name,
    media.frame === undefined ? undefined : media.frame + 1,
    media.entry,
    frame.subject,
    frame.sequence,
    face + 1,
    plan.part,
    plan.alignedBy,
    ...[plan.width, plan.height, plan.a, plan.b, plan.x0, plan.y0].map(roundCoordinate),
    frame.status,
    frame.author,
    roundConfidence(frame.faces[face]!.confidence),
    frame.displaySize?.width,
    frame.displaySize?.height,
  ]);
}

export const crops: Handler<'crops'> = async ({ source, kind, out, size, overwrite }, context) => {
  const { plan: planCrops, read, needs } = KINDS[kind];
  const width = size ?? KINDS[kind].size;
  if (!Number.isInteger(width) || width < SIZES.least || width > SIZES.most) {
    throw new InputError(`A crop's size must be a whole number from ${SIZES.least} to ${SIZES.most}.`);
  }
  const result: ExportResult = { frames: 0, faces: 0, notes: [], skipped: [] };
  const total = source.kind === 'input' ? source.total : undefined;
  const lacking = { frames: 0, faces: 0, eyes: 0 };
  let [done, predicted] = [0, 0];

  async function* plannedFrames(): AsyncGenerator<PlannedFrame> {
    for await (const frame of framesOf(source, context, result.skipped, { keepPredictions: true })) {
      context.progress({ step: 'Cutting crops', done: ++done, total });
      const plans = frame.faces.map((face) => planCrops(face, width));
      if (plans.length === 0) lacking.frames++;
      lacking.faces += plans.filter((ofFace) => ofFace.length === 0).length;
      if (plans.some((ofFace) => ofFace.length > 0)) yield { ...frame, plans };
    }
  }

  await writeWholeFolder(out, { overwrite, notes: result.notes }, async (folder) => {
    let table = `${CROP_COLUMNS}\n`;
    const pictures = decodedFrames(plannedFrames(), context, read);
    for await (const decoded of pMapIterable(pictures, encoded, { concurrency: ENCODES_IN_FLIGHT })) {
      if ('fault' in decoded) {
        result.skipped.push(skippedFrame(decoded));
        continue;
      }
      const { frame, image: pngs } = decoded;
      const written = new Set<number>();
      for (const [face, plans] of frame.plans.entries()) {
        for (const [part, plan] of plans.entries()) {
          const name = `${frameStem(frame)}_${plan.part}${face === 0 ? '' : `-${face + 1}`}.png`;
          const refused = folder.add(name, pngs[face]![part]!, frame.media.path);
          if (refused) {
            result.skipped.push(refused);
            continue;
          }
          table += tableRow(name, frame, face, plan);
          written.add(face);
          if (plan.alignedBy === 'box') lacking.eyes++;
        }
      }
      result.faces += written.size;
      if (written.size > 0) result.frames++;
      if (written.size > 0 && frame.status === 'predicted') predicted++;
    }
    if (result.faces === 0) {
      const [first] = result.skipped;
      const cause = first ? `${first.file}: ${first.reason}` : `No face has ${needs}.`;
      throw new InputError(`There is nothing to crop. ${cause}`);
    }
    folder.add(CROP_TABLE_NAME, table, out);
  });

  const { notes } = result;
  notes.unshift(`${CROP_TABLE_NAME} maps each crop to its source, in 0-based pixels of the upright picture.`);
  if (predicted) notes.push(predictedNote(predicted, `in the column "status" of ${CROP_TABLE_NAME}`));
  if (lacking.frames) notes.push(`Left out ${counted(lacking.frames, 'frame')} with no labelled face.`);
  if (lacking.faces) notes.push(`Left out ${counted(lacking.faces, 'face')} without ${needs}.`);
  if (lacking.eyes) notes.push(`Cut out ${counted(lacking.eyes, 'face')} unrotated, for want of both eyes.`);
  return result;
};
