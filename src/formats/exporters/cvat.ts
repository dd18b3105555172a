import { landmarksOf, type Face, type Landmarks, type Provenance } from '../../core/records/frame.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import {
  boundingBox,
  hasPoint,
  pointAt,
  pointCount,
  presentPoints,
  type Shape,
} from '../../core/shapes/shape.ts';
import { counted } from '../../core/wording.ts';
import { GRID_STATEMENTS, roundConfidence } from '../labels/label-format.ts';
import { edgesOf } from '../labels/point-names.ts';
import { escapeXml, formatAttributes } from '../labels/xml.ts';
import { Spool } from '../spool.ts';
import { roundCoordinate } from '../text.ts';
import {
  refuseControlCharacters,
  pictureFields,
  type DocumentExporter,
  type SizedFrame,
} from './exporter.ts';

const BOX_LABEL = 'face';
const COLOUR = '#33ddff';

/** CVAT resets a shape's `source` on upload, but keeps the attributes that its label declares. */
const MAKER_ATTRIBUTES = ['status', 'author', 'confidence']
  .map(
    (name) =>
      `<attribute><name>${name}</name><mutable>False</mutable><input_type>text</input_type><default_value></default_value><values></values></attribute>`,
  )
  .join('');

/** Who or what made a face: its shapes' `source`, and their attribute elements. */
interface Maker {
  source: string;
  attributes: string;
}

function makerOf({ status, author }: Provenance, { confidence }: Face): Maker {
  const attributes = Object.entries({ status, author, confidence: roundConfidence(confidence) })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `      <attribute name="${name}">${escapeXml(String(value))}</attribute>\n`);
  return { source: status === 'predicted' ? 'auto' : 'file', attributes: attributes.join('') };
}

/** CVAT draws new skeletons from this picture, which is 100 units across. `example` gives its shape. */
function templateOf(scheme: string, example: Shape): string {
  const { x, y, width, height } = boundingBox(example);
  const scale = 90 / (Math.max(width, height) || 1);
  const places = Array.from({ length: pointCount(example) }, (_, i) => {
    const point = hasPoint(example, i) ? pointAt(example, i) : { x, y };
    return [point.x - x, point.y - y].map((offset) => (5 + scale * offset).toFixed(2));
  });
  const lines = edgesOf(schemeById(scheme)).map(([from, to]) => {
    const [x1, y1, x2, y2] = [...places[from]!, ...places[to]!];
    const edge = { 'data-type': 'edge', 'data-node-from': from + 1, 'data-node-to': to + 1 };
    return `<line${formatAttributes({ x1, y1, x2, y2, ...edge })}></line>`;
  });
  const circles = places.map(([cx, cy], i) => {
    const ids = { 'data-element-id': i + 1, 'data-node-id': i + 1, 'data-label-name': i + 1 };
    return `<circle${formatAttributes({ r: 0.75, cx, cy, 'data-type': 'element node', ...ids })}></circle>`;
  });
  return [...lines, ...circles].join('');
}

function labelOf(name: string | number, type: string, more = ''): string {
  const attributes = type === 'points' ? '' : MAKER_ATTRIBUTES;
  return `        <label><name>${name}</name><color>${COLOUR}</color><type>${type}</type><attributes>${attributes}</attributes>${more}</label>\n`;
}

function metaOf(images: number, examples: Map<string, Shape>): string {
  const labels = [...examples].flatMap(([scheme, example]) => [
    labelOf(scheme, 'skeleton', `<svg>${escapeXml(templateOf(scheme, example))}</svg>`),
    ...Array.from({ length: pointCount(example) }, (_, i) =>
      labelOf(i + 1, 'points', `<parent>${scheme}</parent>`),
    ),
  ]);
  return `  <meta>
    <comment>${GRID_STATEMENTS.upright}</comment>
    <task>
      <name>Lineament export</name>
      <size>${images}</size>
      <mode>annotation</mode>
      <labels>
${labels.join('')}${labelOf(BOX_LABEL, 'rectangle')}      </labels>
    </task>
  </meta>
`;
}

/** Points are named from 1, as CVAT's skeleton editor names them. */
function skeletonOf(
  { scheme, points, hidden }: Landmarks,
  group: number,
  { source, attributes }: Maker,
): string {
  let text = `    <skeleton${formatAttributes({ label: scheme, source, z_order: 0, group_id: group })}>\n`;
  for (let i = 0; i < pointCount(points); i++) {
    const present = hasPoint(points, i);
    const place = present
      ? `${roundCoordinate(points[2 * i]!)},${roundCoordinate(points[2 * i + 1]!)}`
      : '0,0';
    const flags = `outside="${present ? 0 : 1}" occluded="${hidden?.includes(i) ? 1 : 0}"`;
    text += `      <points label="${i + 1}" source="${source}" ${flags} points="${place}"/>\n`;
  }
  return `${text}${attributes}    </skeleton>\n`;
}

function faceElements({ landmarks, box }: Face, group: number, maker: Maker): string {
  const skeleton = landmarks ? skeletonOf(landmarks, group, maker) : '';
  if (!box) return skeleton;
  const [xtl, ytl, xbr, ybr] = [box.x, box.y, box.x + box.width, box.y + box.height].map(roundCoordinate);
  const attributes = {
    label: BOX_LABEL,
    source: maker.source,
    occluded: 0,
    xtl,
    ytl,
    xbr,
    ybr,
    z_order: 0,
    group_id: group,
  };
  return `${skeleton}    <box${formatAttributes(attributes)}>\n${maker.attributes}    </box>\n`;
}

export const cvatExporter: DocumentExporter = {
  title: 'CVAT XML',
  holds: { boxes: true, hidden: true, fractions: true, blanks: true },
  grid: 'upright',
  origin: 0,
  sized: true,
  mark: 'by the source "auto" and the attribute "status", which CVAT keeps if the task\'s labels have it',
  refuses: refuseControlCharacters,
  async write(frames, target) {
    // The skeletons are declared before the images, but are known only after them.
    using waiting = new Spool<SizedFrame>();
    const examples = new Map<string, Shape>();
    const videos = new Set<string>();
    let stills = false;
    for await (const frame of frames) {
      waiting.add(frame);
      if (frame.media.frame === undefined) stills = true;
      else videos.add(frame.media.path);
      for (const { scheme, points } of landmarksOf(frame)) {
        const best = examples.get(scheme);
        if (!best || presentPoints(points).length > presentPoints(best).length) examples.set(scheme, points);
      }
    }
    await target.write('<?xml version="1.0" encoding="utf-8"?>\n<annotations>\n  <version>1.1</version>\n');
    await target.write(metaOf(waiting.length, examples));
    let [images, groups] = [0, 0];
    for (const frame of waiting) {
      const attributes = formatAttributes({
        // CVAT finds a still by its name, and a video's frame by this number, which counts from 0.
        id: frame.media.frame ?? images++,
        name: frame.name,
        ...pictureFields(frame, target.folder),
        subject: frame.subject ?? '',
        sequence: frame.sequence,
      });
      const faces = frame.faces.map((face) => faceElements(face, ++groups, makerOf(frame, face)));
      await target.write(`  <image${attributes}>\n${faces.join('')}  </image>\n`);
    }
    await target.write('</annotations>\n');
    if (videos.size + Number(stills) <= 1) return [];
    const held = `${counted(videos.size, 'video')}${stills ? ' and some stills' : ''}`;
    return [
      `A CVAT task holds one video, and this file has ${held}. To load it into CVAT, export each by itself.`,
    ];
  },
};
