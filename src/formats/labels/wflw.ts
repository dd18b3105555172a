import { InputError } from '../../core/errors.ts';
import { splitLines, textChunks } from '../text.ts';
import { faceOf, facesOrFault, requireNumber, type DocumentFormat, type Listing } from './label-format.ts';

const COORDINATES = 2 * 98;
const ATTRIBUTES = ['largePose', 'expression', 'illumination', 'makeUp', 'occlusion', 'blur'];
const NUMBERS = COORDINATES + 4 + ATTRIBUTES.length;

function fieldsOf(line: string): string[] {
  return line.trim().split(/\s+/);
}

function isRecord(fields: string[]): boolean {
  const flags = fields.slice(NUMBERS - ATTRIBUTES.length, NUMBERS);
  return (
    fields.length > NUMBERS && flags.every((flag) => /^[01]$/.test(flag)) && /\.[a-z]+$/i.test(fields.at(-1)!)
  );
}

/** A line is one face: 98 points, the box's corners, six flags, the image's path. */
function listingOf(fields: string[], line: number): Listing {
  const whole = isRecord(fields);
  const faces = facesOrFault(() => {
    if (!whole) throw new InputError(`Line ${line} should hold ${NUMBERS} numbers and an image's path.`);
    const values = fields
      .slice(0, COORDINATES + 4)
      .map((field) => requireNumber(field, `A field of line ${line}`));
    const [x, y, right, bottom] = values.splice(COORDINATES) as [number, number, number, number];
    return [faceOf(Float64Array.from(values), { box: { x, y, width: right - x, height: bottom - y } })];
  });
  if (!whole) return { file: fields.at(-1)!, labels: faces };
  const metadata = Object.fromEntries(
    ATTRIBUTES.map((name, i) => [name, Number(fields[COORDINATES + 4 + i])]),
  );
  return { file: fields.slice(NUMBERS).join(' '), labels: { ...faces, metadata } };
}

export const wflw: DocumentFormat = {
  name: 'WFLW',
  extensions: ['txt'],
  inParts: true,
  recognises: (head) =>
    splitLines(head)
      .slice(0, 10)
      .some((line) => isRecord(fieldsOf(line))),
  *read(path) {
    let number = 0;
    for (const chunk of textChunks(path)) {
      for (const line of splitLines(chunk.replace(/\r?\n$|\r$/, ''))) {
        number++;
        if (line.trim()) yield listingOf(fieldsOf(line), number);
      }
    }
  },
};
