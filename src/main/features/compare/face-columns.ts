import { NO_FACE } from '../../../core/measures/interface/measure.ts';
import { faceAt } from '../../../core/measures/interface/measured-face.ts';
import { fieldOf, ofMethod, type FieldRef } from '../../../core/measures/registry.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { listBlocks, readColumn } from '../../store/frame-columns.ts';
import type { Library } from '../../store/library.ts';
import { measurementsOf } from '../../store/measures.ts';
import type { Value } from '../../store/packed-column.ts';
import { memoise, type FaceTable } from './face-table.ts';

/** A packed column's value for each face; the column `dataset` is the block's own. */
export async function columnValues(
  library: Library,
  table: FaceTable,
  name: string,
): Promise<(Value | undefined)[]> {
  // A frame's faces are neighbours in the table.
  const firstFaces = await memoise(table, ['first faces'], async () => {
    const firsts = new Map<number, number>();
    for (let face = table.frames.length - 1; face >= 0; face--) {
      firsts.set(table.frames[face]!, face);
      if (face % 4096 === 0) await yieldToEventLoop();
    }
    return firsts;
  });
  const values = Array.from<Value | undefined>({ length: table.frames.length });
  for (const block of listBlocks(library)) {
    await yieldToEventLoop();
    library.read(() => {
      const [ids, column] = ['id', name].map((one) => readColumn(library, block, one));
      // The block may have been removed since it was listed.
      if (!ids || (!column && name !== 'dataset')) return;
      const decoded: (Value | undefined)[] = [];
      ids.codes.forEach((idCode, row) => {
        const id = ids.value(idCode) as number;
        for (let face = firstFaces.get(id) ?? -1; table.frames[face] === id; face++) {
          values[face] = column
            ? (decoded[column.codes[row]!] ??= column.value(column.codes[row]!))
            : block.datasetId;
        }
      });
    });
  }
  return values;
}

/** Each face's own estimate, found by its position. Its class is `NO_FACE` if the method looked and missed it. */
export async function measuredValues(
  library: Library,
  table: FaceTable,
  ref: FieldRef,
): Promise<(Value | undefined)[]> {
  const missed = 'classes' in fieldOf(ref) ? NO_FACE : undefined;
  const values: (Value | undefined)[] = [];
  for (const { frames, boxes } of table.blocks) {
    await yieldToEventLoop();
    library.read(() =>
      frames.forEach((frameId, i) => {
        const faces = ofMethod(measurementsOf(library, frameId), ref)?.faces;
        const face = faces && faceAt(faces, boxes[i]!);
        values.push(face ? face.values[ref.field] : faces && missed);
      }),
    );
  }
  return values;
}
