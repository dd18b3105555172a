import type { Face } from '../../core/records/frame.ts';
import { boundingBox, pointCount, presentPoints } from '../../core/shapes/shape.ts';
import { GRID_STATEMENTS, type Grid } from '../labels/label-format.ts';
import { turnFace, type Orientation } from '../labels/orientation.ts';
import { pointName } from '../labels/point-names.ts';
import { formatAttributes } from '../labels/xml.ts';
import { frameNumber, pathFrom, type DocumentExporter } from './exporter.ts';
import { refuseControlCharacters } from './xml-names.ts';

function boxElement({ landmarks, box }: Face): string {
  const points = landmarks?.points.map(Math.round) ?? new Float64Array();
  const { x, y, width, height } = box ?? boundingBox(points);
  const [top, left] = [y, x].map(Math.round);
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side)));
  let text = `    <box${formatAttributes({ top, left, width: across, height: down })}>\n`;
  if (landmarks) text += `      <label>${landmarks.scheme}</label>\n`;
  for (const i of presentPoints(points)) {
    text += `      <part name="${pointName(i, pointCount(points))}" x="${points[2 * i]}" y="${points[2 * i + 1]}"/>\n`;
  }
  return `${text}    </box>\n`;
}

/** Said where it matters. If the image could not be opened its rotation is unknown, so its points stay upright. */
function gridOf(size: Orientation | undefined): Grid | undefined {
  if (!size) return 'upright';
  return size.orientation === 1 ? undefined : 'stored';
}

/** dlib ignores EXIF rotation and opens images from the XML's folder, so this file does the same. */
export const imglabExporter: DocumentExporter = {
  title: 'imglab XML',
  holds: { boxes: true, hidden: false, fractions: false, scheme: true, subjects: false, blanks: true },
  grid: 'stored',
  origin: 0,
  missing: 'left out of their box',
  sized: true,
  refuses: refuseControlCharacters,
  async write(frames, target) {
    await target.write('<?xml version="1.0" encoding="utf-8"?>\n<dataset>\n<name>Lineament export</name>\n');
    await target.write(`<comment>${GRID_STATEMENTS.stored}</comment>\n<images>\n`);
    for await (const frame of frames) {
      const { media, size } = frame;
      const attributes = formatAttributes({
        file: pathFrom(target.folder, media.path),
        frame: frameNumber(frame),
        entry: media.entry,
        grid: gridOf(size),
      });
      const faces = frame.faces.map((face) => (size ? turnFace(face, 'stored', size) : face));
      await target.write(`  <image${attributes}>\n${faces.map(boxElement).join('')}  </image>\n`);
    }
    await target.write('</images>\n</dataset>\n');
  },
};
