import { InputError } from '../../core/errors.ts';
import { filledLines } from '../text.ts';
import { requireNumber, type Labels } from './label-format.ts';

/** Captures the subject, series, pitch and yaw. */
export const POINTING_NAME = /^person(?:ne)?(\d\d)(\d)\d\d([+-]\d+)([+-]\d+)\./i;

/** Reads the image's name, the word "Face", and then the face's centre and size, one number a line. */
export function parsePointing(text: string): Labels {
  const lines = filledLines(text);
  const start = lines.findIndex((line) => /^face$/i.test(line)) + 1;
  if (start === 0) throw new InputError('It has no line that says "Face".');
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((what, i) =>
    requireNumber(lines[start + i], `The face's ${what}`),
  ) as [number, number, number, number];
  if (width <= 0 || height <= 0) throw new InputError('Its face has no size.');
  return { faces: [{ box: { x: x - width / 2, y: y - height / 2, width, height } }] };
}
