import { InputError } from '../../core/errors.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { Spool } from '../spool.ts';
import { quoted } from '../text.ts';
import { isFaceBox, meaningOf, notAFace, wholeFaceTest } from './face-labels.ts';
import {
  checkPointCount,
  emptyShape,
  faceOf,
  frameIndex,
  requireNumber,
  schemeSize,
  GRIDS,
  provenanceOf,
  withConfidence,
  labelsFrom,
  type DocumentFormat,
  type ShapeReading,
} from './label-format.ts';
import { undeclaredOrder, type PointOrder } from './point-names.ts';
import { childrenOf, readXml, rootName, textOf, pictureDetails, type XmlElement } from './xml.ts';

/** A box whose parts cannot be placed until the names in the whole file are known. */
interface RawFace {
  box: Box;
  label: string;
  ignored: boolean;
  /** dlib's `detection_score`, which only a model's box has. */
  score?: string;
  /** The names are joined by NUL, which XML cannot hold. */
  names: string;
  values: Float64Array;
}

/** Maps a box's label to the names that its parts have anywhere in the file. */
type PartNames = Map<string, Set<string>>;

/** dlib writes file names as they are, and reads them so. */
function escapeFileNames(lines: string): string {
  return lines.replace(
    /(<image file=(['"]))([^\n]{0,4096}?)(\2(?: \w+=(?:'[^'\n]*'|"[^"\n]*"))*\s*\/?>)/g,
    (_, start: string, quote: string, name: string, end: string) =>
      start +
      name.replace(/&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-f]+);)|[<']/gi, (found) =>
        quote === '"' && found !== '&' ? found : `&#${found.charCodeAt(0)};`,
      ) +
      end,
  );
}

function rawFace(element: XmlElement, partNames: PartNames): RawFace {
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
  const label = textOf(element, 'label') ?? '';
  const { ignore, detection_score: score } = element.attributes;
  const ignored = ignore === '1';
  if (!ignored) {
    const known = partNames.get(label) ?? new Set<string>();
    for (const name of names) known.add(name);
    checkPointCount(known.size);
    partNames.set(label, known);
  }
  return { box, label, ignored, score: Number(score) ? score : undefined, names: names.join('\0'), values };
}

/** In a box that is labelled with its scheme, as ours are, a part's name ends in its index. */
function schemeOrder(label: string, names: Set<string>): PointOrder | undefined {
  const count = schemeSize(label) ?? 0;
  const indexes = Array.from(names, (name) => [name, Number(/(?:^|_)(\d+)$/.exec(name)?.[1])] as const);
  const fits = count > 0 && indexes.every(([, index]) => index < count);
  return fits ? { count, positions: new Map(indexes), scheme: label } : undefined;
}

/** Finds the order of the parts under each face label. Labels may also name people, who share one order. */
function faceOrders(partNames: PartNames, scheme: string | undefined): Map<string, PointOrder> {
  const labels = Array.from(partNames, ([label, names]) => ({
    label,
    names,
    meaning: meaningOf(label, names.size, [...names]),
    own: schemeOrder(label, names),
  }));
  const isFace = wholeFaceTest(labels.flatMap(({ names, meaning }) => (names.size > 0 ? meaning : [])));
  // dlib's own face datasets have no labels.
  const faces = labels.filter(({ label, names, meaning }) =>
    names.size === 0 ? isFaceBox(label) : isFace(meaning) || (!label && meaning !== 'other'),
  );
  const shared = undeclaredOrder(
    faces.flatMap(({ names, own }) => (own ? [] : [...names])),
    0,
    scheme,
  );
  return new Map(faces.map(({ label, own }) => [label, own ?? shared]));
}

function placed(raw: RawFace, orders: Map<string, PointOrder>): ShapeReading {
  const { box, label, score, values } = raw;
  const order = orders.get(label);
  if (raw.ignored) return { unused: 'A box that is marked "ignore" was not used.' };
  if (!order) return { unused: notAFace('A box', label) };
  const points = emptyShape(values.length > 0 ? order.count : 0);
  for (const [i, name] of values.length > 0 ? raw.names.split('\0').entries() : [])
    points.set(values.subarray(2 * i, 2 * i + 2), 2 * order.positions.get(name)!);
  const face = withConfidence(faceOf(points, { box, name: order.scheme }), score);
  return { face, status: score === undefined ? undefined : 'predicted' };
}

export const imglab: DocumentFormat = {
  name: 'dlib imglab',
  extensions: ['xml'],
  recognises: (head) => rootName(head) === 'dataset',
  *read(path, { scheme }) {
    using images = new Spool<{ attributes: XmlElement['attributes']; raw: RawFace[]; fault?: string }>();
    const partNames: PartNames = new Map();
    for (const element of readXml(path, ['image'], escapeFileNames)) {
      let raw: RawFace[] = [];
      const { fault } = labelsFrom(() => {
        raw = childrenOf(element, 'box').map((box) => rawFace(box, partNames));
        return [];
      });
      images.add({ attributes: element.attributes, raw, fault });
      yield undefined;
    }

    const orders = faceOrders(partNames, scheme);
    for (const { notice } of new Set(orders.values())) if (notice) yield { notice };
    for (const { attributes, raw, fault } of images) {
      const { file = '', escaped_file: escaped, frame, status, author } = attributes;
      const labels = {
        fault,
        ...provenanceOf(status, author),
        ...labelsFrom(() => raw.map((face) => placed(face, orders))),
        frame: frameIndex(frame),
        grid: GRIDS.find((name) => name === attributes['grid']),
        ...pictureDetails(attributes),
      };
      yield { file: escaped ?? file, labels: { ...labels, usualGrid: 'stored' } };
    }
  },
};
