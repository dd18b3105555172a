import { readSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { withFile } from '../text.ts';
import { MAX_MESH_BYTES, meshNumber } from './mesh.ts';
import { checkVrml, STRING_OR_COMMENT, VERTICES } from './vrml.ts';

const FIRST_READ_BYTES = 16 * 1024;
const READ_BYTES = 128 * 1024;
const LIST_START = new RegExp(`${STRING_OR_COMMENT.source}|(${VERTICES.source})`, 'g');
const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const COMMA = 0x2c;
const MINUS = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const CLOSE = 0x5d;
const MAX_DIGITS = 9;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_DIGITS + 1 }, (_, power) => 10 ** power);

/** All files share one buffer, so that the compiler can build its address into the loop. */
const chunk = Buffer.allocUnsafeSlow(READ_BYTES + 1);

function listStart(descriptor: number): number {
  for (let wanted = FIRST_READ_BYTES; wanted <= MAX_MESH_BYTES; wanted *= 2) {
    const head = Buffer.allocUnsafe(wanted);
    const length = readSync(descriptor, head, 0, wanted, 0);
    const text = head.toString('latin1', 0, length);
    checkVrml(head.toString('utf8', 0, Math.min(length, 256)));
    const match = text.matchAll(LIST_START).find((found) => found[1]);
    if (match) return match.index + match[0].length;
    if (length < wanted) break;
  }
  throw new InputError('It has no vertices.');
}

function endsNumber(byte: number): boolean {
  return byte <= SPACE || byte === COMMA || byte === CLOSE || byte === HASH;
}

class Extent {
  /** The least x, y and z, then the greatest. */
  readonly bounds = Float64Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  axis = 0;

  /** Takes the numbers in `chunk`, which has a blank at `end`. Returns where to go on, or -1 after the list. */
  take(end: number): number {
    const { bounds } = this;
    let { axis } = this;
    let start = 0;
    for (let at = 0; at < end; start = at) {
      let byte = chunk[at]!;
      if (byte <= SPACE || byte === COMMA) {
        at++;
        continue;
      }
      if (byte === CLOSE) {
        start = -1;
        break;
      }
      if (byte === HASH) {
        while (at < end && chunk[at] !== LF && chunk[at] !== CR) at++;
        if (at === end) break;
        continue;
      }
      const negative = Number(byte === MINUS);
      at += negative;
      let digits = 0;
      for (; (byte = chunk[at]! - ZERO) >>> 0 < 10; at++) digits = (10 * digits + byte) | 0;
      const dot = chunk[at] === DOT ? ++at : -1;
      for (; (byte = chunk[at]! - ZERO) >>> 0 < 10; at++) digits = (10 * digits + byte) | 0;
      // A 32-bit integer over a power of ten rounds as `Number` does; anything else is left to it.
      const plain =
        at - start - negative - Number(dot >= 0) <= MAX_DIGITS &&
        chunk[at - 1]! >= ZERO &&
        endsNumber(chunk[at]!);
      while (!plain && !endsNumber(chunk[at]!)) at++;
      if (at === end) break;
      const value = plain
        ? ((1 - 2 * negative) * digits) / POWERS_OF_TEN[dot < 0 ? 0 : at - dot]!
        : meshNumber(chunk.toString('latin1', start, at));
      if (value < bounds[axis]!) bounds[axis] = value;
      if (value > bounds[axis + 3]!) bounds[axis + 3] = value;
      axis = axis === 2 ? 0 : axis + 1;
    }
    this.axis = axis;
    return start;
  }
}

/**
 * Finds the x and y that a VRML mesh's vertices span. It reads bytes, and no further than the vertices, since an
 * import does this for thousands of scans. Errors do not name the file.
 */
export function readVrmlExtent(path: string): Box {
  const extent = new Extent();
  withFile(path, (descriptor) => {
    for (let position = listStart(descriptor), used = 0; used >= 0; position += used) {
      if (position > MAX_MESH_BYTES) throw new InputError('Its vertices are over the limit of 128 MB.');
      const length = readSync(descriptor, chunk, 0, READ_BYTES, position);
      chunk[length] = SPACE;
      used = extent.take(length);
      if (used === 0) throw new InputError('It is cut off inside a list.');
    }
  });
  if (extent.axis !== 0) throw new InputError('A list of points ends within a point.');
  const [x = 0, y = 0, , right = 0, top = 0] = extent.bounds;
  if (x > right) throw new InputError('It has no vertices.');
  return { x, y, width: right - x, height: top - y };
}
