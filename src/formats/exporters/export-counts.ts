import { landmarksOf } from '../../core/records/frame.ts';
import { pointCount, presentPoints } from '../../core/shapes/shape.ts';
import { counted } from '../../core/wording.ts';
import { GRID_STATEMENTS } from '../labels/label-format.ts';
import type { DocumentExporter, SidecarExporter, SizedFrame } from './exporter.ts';

export function predictedNote(frames: number, mark: string): string {
  return `Predicted labels that nobody has checked: ${frames}. They are marked ${mark}.`;
}

/** Counts what an export writes, and what its format cannot hold. */
export class ExportCounts {
  frames = 0;
  faces = 0;
  private readonly exporter: DocumentExporter | SidecarExporter;
  private readonly seen = {
    blanks: 0,
    boxes: 0,
    hidden: 0,
    missing: 0,
    fractions: 0,
    predicted: 0,
    metadata: 0,
    embedded: 0,
    unsized: 0,
  };

  constructor(exporter: DocumentExporter | SidecarExporter) {
    this.exporter = exporter;
  }

  /** A `weight` of -1 takes back a frame that could not be written after all. */
  count(frame: SizedFrame, weight = 1): void {
    const { seen, exporter } = this;
    const add = (key: keyof typeof seen, amount: number | boolean): void =>
      void (seen[key] += weight * Number(amount));
    const faces = frame.faces.filter((face) => face.landmarks ?? exporter.holds.boxes).length;
    add('boxes', frame.faces.filter((face) => face.box).length);
    add('blanks', faces === 0);
    if (faces === 0 && !exporter.holds.blanks) return;
    this.frames += weight;
    this.faces += weight * faces;
    add('predicted', faces > 0 && frame.status === 'predicted');
    add('metadata', Object.keys(frame.metadata ?? {}).length > 0);
    add('embedded', (frame.media.frame ?? frame.media.entry) !== undefined);
    add('unsized', !frame.size);
    for (const { points, hidden = [] } of landmarksOf(frame)) {
      add('hidden', hidden.length);
      add('missing', pointCount(points) - presentPoints(points).length);
      add(
        'fractions',
        points.some((value) => Math.abs(value - Math.round(value)) > 1e-6),
      );
    }
  }

  /** Explains why there is nothing to write. */
  whyEmpty(): string {
    const { boxes, blanks } = this.seen;
    if (boxes > 0 && !this.exporter.holds.boxes) {
      return `Nothing to export: the faces have only boxes, which ${this.exporter.title} cannot hold. Choose imglab, COCO or CVAT.`;
    }
    return blanks > 0
      ? 'Nothing to export: no frame has a label.'
      : 'Nothing to export: there are no frames.';
  }

  notes(): string[] {
    const { title, holds, grid, origin, missing, sized, mark } = this.exporter;
    const { seen } = this;
    const notes = [`${GRID_STATEMENTS[grid]} The top-left pixel is (${origin}, ${origin}).`];
    const note = (
      applies: unknown,
      count: number,
      noun: string,
      sentence: (amount: string) => string,
    ): void => {
      if (applies && count > 0) notes.push(sentence(counted(count, noun)));
    };
    if (seen.predicted > 0) notes.push(predictedNote(seen.predicted, mark));
    note(!holds.blanks, seen.blanks, 'frame', (n) => `No file was written for ${n} without landmarks.`);
    note(!holds.boxes, seen.boxes, 'face', (n) => `${title} holds no boxes: the box of ${n} was left out.`);
    note(!holds.hidden, seen.hidden, 'point', (n) => `${title} holds no hidden flags: ${n} became visible.`);
    note(missing, seen.missing, 'point', (n) => `Missing points are ${missing}: ${n} in all.`);
    note(
      !holds.fractions,
      seen.fractions,
      'face',
      (n) => `${title} holds no fractions: the points of ${n} were rounded to whole pixels.`,
    );
    note(true, seen.metadata, 'frame', (n) => `The metadata of ${n} was left out.`);
    note(
      true,
      seen.embedded,
      'frame',
      (n) => `Other tools may not find ${n} inside videos or zip archives; Lineament does.`,
    );
    note(
      sized,
      seen.unsized,
      'frame',
      (n) => `The picture of ${n} could not be opened: labels are kept, upright, with no image size.`,
    );
    return notes;
  }
}
