import type { Face, Landmarks } from '../../core/records/frame.ts';
import { hasPoint, pointCount } from '../../core/shapes/shape.ts';
import { GRID_STATEMENTS } from '../labels/label-format.ts';
import { formatAttributes } from '../labels/xml.ts';
import { roundCoordinate } from '../text.ts';
import { frameNumber, pathFrom, type DocumentExporter } from './exporter.ts';
import { refuseControlCharacters } from './xml-names.ts';

/** Points are named from 1, as CVAT's skeleton editor names them. */
function skeletonOf({ scheme, points, hidden }: Landmarks, group: number): string {
  let text = `    <skeleton${formatAttributes({ label: scheme, source: 'file', z_order: 0, group_id: group })}>\n`;
  for (let i = 0; i < pointCount(points); i++) {
    const present = hasPoint(points, i);
    const place = present
      ? `${roundCoordinate(points[2 * i]!)},${roundCoordinate(points[2 * i + 1]!)}`
      : '0,0';
    const flags = `outside="${present ? 0 : 1}" occluded="${hidden?.includes(i) ? 1 : 0}"`;
    text += `      <points label="${i + 1}" source="file" ${flags} points="${place}"/>\n`;
  }
  return `${text}    </skeleton>\n`;
}

function faceElements({ landmarks, box }: Face, group: number): string {
  const skeleton = landmarks ? skeletonOf(landmarks, group) : '';
  if (!box) return skeleton;
  const [xtl, ytl, xbr, ybr] = [box.x, box.y, box.x + box.width, box.y + box.height].map(roundCoordinate);
  const attributes = {
    label: 'face',
    source: 'file',
    occluded: 0,
    xtl,
    ytl,
    xbr,
    ybr,
    z_order: 0,
    group_id: group,
  };
  return `${skeleton}    <box${formatAttributes(attributes)}/>\n`;
}

export const cvatExporter: DocumentExporter = {
  title: 'CVAT XML',
  holds: { boxes: true, hidden: true, fractions: true, scheme: true, subjects: false, blanks: true },
  grid: 'upright',
  origin: 0,
  sized: true,
  refuses: refuseControlCharacters,
  async write(frames, target) {
    target.write('<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n  <version>1.1</version>\n');
    target.write(`  <meta>\n    <comment>${GRID_STATEMENTS.upright}</comment>\n  </meta>\n`);
    let [images, groups] = [0, 0];
    for await (const frame of frames) {
      const attributes = formatAttributes({
        id: images++,
        name: frame.name,
        width: frame.size?.width,
        height: frame.size?.height,
        path: pathFrom(target.folder, frame.media.path),
        video_frame: frameNumber(frame),
        entry: frame.media.entry,
      });
      const faces = frame.faces.map((face) => faceElements(face, ++groups));
      target.write(`  <image${attributes}>\n${faces.join('')}  </image>\n`);
    }
    target.write('</annotations>\n');
  },
};
