import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import { boundingBox, boxCentre, type Box, type Point } from '../../core/shapes/shape.ts';
import { quoted } from '../text.ts';
import {
  emptyShape,
  faceOf,
  facesOrFault,
  frameIndex,
  namesFace,
  requireNumber,
  statedGrid,
  type DocumentFormat,
  type Grid,
} from './label-format.ts';
import { orderPoints, type PointOrder } from './point-names.ts';
import { childrenOf, readXml, rootName, textOf, type XmlElement } from './xml.ts';

/** By a skeleton's label, the order that the file's `meta` gives its points. */
type Skeletons = Map<string, PointOrder>;

function descendants(element: XmlElement): XmlElement[] {
  return element.children.flatMap((child) => [child, ...descendants(child)]);
}

function declaredSkeletons(meta: XmlElement): Skeletons {
  const names = new Map<string, string[]>();
  for (const label of descendants(meta).filter(({ name }) => name === 'label')) {
    const parent = textOf(label, 'parent');
    if (!parent) continue;
    if (!names.has(parent)) names.set(parent, []);
    names.get(parent)!.push(textOf(label, 'name') ?? '');
  }
  return new Map([...names].map(([parent, points]) => [parent, orderPoints(points, true)]));
}

function coordinates(element: XmlElement): number[] {
  return (element.attributes['points'] ?? '').split(';').flatMap((pair) => {
    const [x, y] = pair.split(',');
    return [requireNumber(x, "A point's x"), requireNumber(y, "A point's y")];
  });
}

/** Each element holds one point, and is matched by its label. */
function namedPointsFace(elements: XmlElement[], name: string, declared?: PointOrder): Face {
  const labels = elements.map(({ attributes }) => attributes['label'] ?? '');
  if (new Set(labels).size < labels.length) throw new InputError('A face has two points with one label.');
  const { count, positions } = declared ?? orderPoints(labels, false);
  const points = emptyShape(count);
  const hidden: number[] = [];
  elements.forEach((element, i) => {
    const position = positions.get(labels[i]!);
    if (position === undefined) throw new InputError(`${quoted(name)} has no point ${quoted(labels[i]!)}.`);
    if (element.attributes['outside'] === '1') return;
    points.set(coordinates(element).slice(0, 2), 2 * position);
    if (element.attributes['occluded'] === '1') hidden.push(position);
  });
  return faceOf(points, { name, hidden });
}

function pointListFace(element: XmlElement): Face {
  const points = Float64Array.from(coordinates(element));
  const covered = element.attributes['occluded'] === '1';
  const hidden = covered ? Array.from({ length: points.length / 2 }, (_, i) => i) : [];
  return faceOf(points, { name: element.attributes['label'], hidden });
}

function boxOf({ attributes }: XmlElement): Box {
  const side = (name: string): number => requireNumber(attributes[name], `A box's ${name}`);
  return {
    x: side('xtl'),
    y: side('ytl'),
    width: side('xbr') - side('xtl'),
    height: side('ybr') - side('ytl'),
  };
}

function holds(box: Box, { x, y }: Point): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

function facesIn(image: XmlElement, skeletons: Skeletons): Face[] {
  const groupOf = (element: XmlElement): string => element.attributes['group_id'] ?? '0';
  const found: { face: Face; group: string; at: number }[] = [];
  const loosePoints: XmlElement[] = [];
  image.children.forEach((element, at) => {
    const label = element.attributes['label'] ?? '';
    const add = (face: Face): number => found.push({ face, group: groupOf(element), at });
    if (element.name === 'skeleton')
      add(namedPointsFace(childrenOf(element, 'points'), label, skeletons.get(label)));
    else if (element.name !== 'points') return;
    else if (element.attributes['points']?.includes(';')) add(pointListFace(element));
    else loosePoints.push(element);
  });
  for (const [group, elements] of Map.groupBy(loosePoints, groupOf)) {
    found.push({ face: namedPointsFace(elements, ''), group, at: image.children.indexOf(elements[0]!) });
  }
  image.children.forEach((element, at) => {
    if (element.name !== 'box') return;
    const box = boxOf(element);
    const owner = found.find(({ face: { landmarks, box: taken }, group }) => {
      if (taken || !landmarks || group !== groupOf(element)) return false;
      return group !== '0' || holds(box, boxCentre(boundingBox(landmarks.points)));
    });
    const face = faceOf(emptyShape(0), { box });
    if (owner) Object.assign(owner.face, face);
    else if (namesFace(element.attributes['label'])) found.push({ face, group: groupOf(element), at });
  });
  return found.sort((a, b) => a.at - b.at).map(({ face }) => face);
}

/** "CVAT for images 1.1". */
export const cvat: DocumentFormat = {
  name: 'CVAT',
  extensions: ['xml'],
  recognises: (head) => rootName(head) === 'annotations',
  *read(path) {
    let skeletons: Skeletons = new Map();
    let grid: Grid | undefined;
    for (const element of readXml(path, ['meta', 'image', 'track'])) {
      if (element.name === 'track') {
        throw new InputError('It is "CVAT for video". Export the task as "CVAT for images 1.1".');
      }
      if (element.name === 'meta') {
        skeletons = declaredSkeletons(element);
        grid = statedGrid(textOf(element, 'comment'));
        continue;
      }
      const { name = '', path: location, width, video_frame: frame, entry } = element.attributes;
      const faces = facesOrFault(() => facesIn(element, skeletons));
      const labels = { ...faces, grid, entry, frame: frameIndex(frame), width: Number(width) || undefined };
      yield { file: name, path: location, labels };
    }
  },
};
