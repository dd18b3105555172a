import { InputError } from '../../core/errors.ts';
import type { Face } from '../../core/records/frame.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { Spool } from '../spool.ts';
import { quoted } from '../text.ts';
import {
  checkPointCount,
  emptyShape,
  faceOf,
  facesOrFault,
  frameIndex,
  requireNumber,
  schemeSize,
  GRIDS,
  type DocumentFormat,
  type Labels,
} from './label-format.ts';
import { orderPoints, type PointOrder } from './point-names.ts';
import { childrenOf, readXml, rootName, textOf, type XmlElement } from './xml.ts';

/** A box whose parts cannot be placed until the names in the whole file are known. */
interface RawFace {
  box: Box;
  label?: string;
  /** Joined by NUL, which XML cannot hold. */
  names: string;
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

function rawFace(element: XmlElement, allNames: Set<string>): RawFace {
  const side = (name: string): number => requireNumber(element.attributes[name], `A box's ${name}`);
  const parts = childrenOf(element, 'part').map((part) => part.attributes);
  const values = emptyShape(parts.length);
  parts.forEach(({ x, y }, i) =>
    values.set([requireNumber(x, "A part's x"), requireNumber(y, "A part's y")], 2 * i),
  );
  const names = parts.map(({ name }) => name ?? '');
  if (new Set(names).size < names.length) {
    const twice = names.find((name, i) => names.indexOf(name) !== i)!;
    throw new InputError(`A box has two parts named ${quoted(twice)}.`);
  }
  const box = { x: side('left'), y: side('top'), width: side('width'), height: side('height') };
  for (const name of names) allNames.add(name);
  checkPointCount(allNames.size);
  return { box, label: textOf(element, 'label'), names: names.join('\0'), values };
}

function placed({ box, label, names: joined, values }: RawFace, order: () => PointOrder): Face {
  if (values.length === 0) return faceOf(values, { box });
  const names = joined.split('\0');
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
  *read(path) {
    using images = new Spool<{ file: string; labels: Labels; raw: RawFace[] }>();
    const names = new Set<string>();
    for (const element of readXml(path, ['image'], escapeFileNames)) {
      const { file = '', frame, entry } = element.attributes;
      const grid = GRIDS.find((name) => name === element.attributes['grid']);
      let raw: RawFace[] = [];
      const { fault } = facesOrFault(() => {
        const boxes = childrenOf(element, 'box').filter(({ attributes }) => attributes['ignore'] !== '1');
        raw = boxes.map((box) => rawFace(box, names));
        return [];
      });
      images.add({ file, raw, labels: { faces: [], fault, frame: frameIndex(frame), entry, grid } });
      yield undefined;
    }

    let order: PointOrder | undefined;
    const orderOfFile = (): PointOrder => (order ??= orderPoints(names, false));
    for (const { file, labels, raw } of images) {
      const faces = facesOrFault(() => raw.map((face) => placed(face, orderOfFile)));
      yield { file, labels: { ...labels, ...faces, usualGrid: 'stored' } };
    }
  },
};
