import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { quoted } from '../text.ts';
import {
  emptyShape,
  faceOf,
  facesOrFault,
  frameIndex,
  requireNumber,
  schemeSize,
  GRIDS,
  type DocumentFormat,
  type Labels,
  type Listing,
} from './label-format.ts';
import { orderPoints, type PointOrder } from './point-names.ts';
import { childrenOf, keptAttributes, readXml, rootName, textOf, type XmlElement } from './xml.ts';

/** A box whose parts cannot be placed until the names in the whole file are known. */
interface RawFace {
  box: Box;
  label?: string;
  /** Shared among faces with the same names. */
  names: string[];
  values: Float64Array;
}

/** dlib writes file names as they are, between single quotes. */
function escapeFileNames(lines: string): string {
  return lines.replace(
    /(<image file=')([^\n]{0,4096}?)('(?: \w+='[^'\n]*')*\s*\/?>)/g,
    (_, start: string, name: string, end: string) =>
      start +
      name.replace(
        /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-f]+);)|[<']/gi,
        (found) => `&#${found.charCodeAt(0)};`,
      ) +
      end,
  );
}

function rawFace(element: XmlElement, nameLists: Map<string, string[]>): RawFace {
  const side = (name: string): number => requireNumber(element.attributes[name], `A box's ${name}`);
  const parts = childrenOf(element, 'part').map((part) => part.attributes);
  const values = emptyShape(parts.length);
  parts.forEach(({ x, y }, i) =>
    values.set([requireNumber(x, "A part's x"), requireNumber(y, "A part's y")], 2 * i),
  );
  const names = parts.map(({ name }) => name ?? '');
  const key = names.join('\0');
  if (!nameLists.has(key)) {
    const twice = names.find((name, i) => names.indexOf(name) !== i);
    if (twice !== undefined) throw new InputError(`A box has two parts named ${quoted(twice)}.`);
    nameLists.set(key, names);
  }
  const box = { x: side('left'), y: side('top'), width: side('width'), height: side('height') };
  return { box, label: structuredClone(textOf(element, 'label')), names: nameLists.get(key)!, values };
}

function placed({ box, label, names, values }: RawFace, order: () => PointOrder): Face {
  if (names.length === 0) return faceOf(values, { box });
  const size = schemeSize(label) ?? 0;
  const numbered = names.every((name) => /^\d+$/.test(name) && Number(name) < size);
  const points = emptyShape(numbered ? size : order().count);
  names.forEach((name, i) => {
    points.set(
      values.subarray(2 * i, 2 * i + 2),
      2 * (numbered ? Number(name) : order().positions.get(name)!),
    );
  });
  return faceOf(points, { box, name: label });
}

export const imglab: DocumentFormat = {
  name: 'dlib imglab',
  extensions: ['xml'],
  recognises: (head) => rootName(head) === 'dataset',
  read(path) {
    const images: { file: string; labels: Labels; raw: RawFace[] }[] = [];
    const nameLists = new Map<string, string[]>();
    const take = (element: XmlElement): void => {
      const { file = '', frame, entry } = keptAttributes(element);
      const grid = GRIDS.find((name) => name === element.attributes['grid']);
      let raw: RawFace[] = [];
      const { fault } = facesOrFault(() => {
        const boxes = childrenOf(element, 'box').filter(({ attributes }) => attributes['ignore'] !== '1');
        raw = boxes.map((box) => rawFace(box, nameLists));
        return [];
      });
      images.push({ file, raw, labels: { faces: [], fault, frame: frameIndex(frame), entry, grid } });
    };
    readXml(path, ['image'], take, escapeFileNames);

    let order: PointOrder | undefined;
    const orderOfFile = (): PointOrder => (order ??= orderPoints([...nameLists.values()].flat(), false));
    return images.map(({ file, labels, raw }): Listing => {
      const faces = facesOrFault(() => raw.splice(0).map((face) => placed(face, orderOfFile)));
      return { file, labels: { ...labels, ...faces, usualGrid: 'stored' } };
    });
  },
};
