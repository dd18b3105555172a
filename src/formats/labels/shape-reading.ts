import { jointProvenance, type Face, type Provenance } from '../../core/records/frame.ts';
import { reasonOf } from '../text.ts';
import type { Labels } from './label-format.ts';

/** What one shape of a file gives: a face with its maker, or a sentence on what was not used, or both. */
export interface ShapeReading extends Provenance {
  face?: Face;
  unused?: string;
}

function holdsFace(reading: ShapeReading): reading is ShapeReading & { face: Face } {
  return Boolean(reading.face?.landmarks ?? reading.face?.box);
}

/** Makes a picture's labels from its shapes, and reports each unused shape. A bad shape affects only this picture. */
export function labelsFrom(read: () => ShapeReading[]): Labels {
  try {
    const readings = read();
    const used = readings.filter(holdsFace);
    const unused = readings.flatMap(
      (reading) =>
        reading.unused ??
        (holdsFace(reading) ? [] : 'A shape was not used, because it has no placed point and no box.'),
    );
    // A detector's box says nothing of who placed the landmarks beside it.
    const placed = used.filter(({ face }) => face.landmarks);
    return {
      faces: used.map(({ face }) => face),
      ...jointProvenance(placed.length > 0 ? placed : used),
      ...(unused.length > 0 && { unused }),
    };
  } catch (error) {
    return { faces: [], fault: reasonOf(error) };
  }
}
