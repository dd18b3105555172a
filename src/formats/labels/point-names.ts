import { MAX_POINTS } from '../../core/shapes/schemes.ts';
import { sortNaturally } from '../folder.ts';
import { checkPointCount } from './label-format.ts';

export interface PointOrder {
  count: number;
  positions: Map<string, number>;
}

/**
 * Where named points go in a shape. Names that are numbers go by number, from 0 or else from 1, and a
 * gap is a missing point. Other names keep the order that the file declares, or else natural order.
 */
export function orderPoints(names: Iterable<string>, declared: boolean): PointOrder {
  const unique = [...new Set(names)];
  checkPointCount(unique.length);
  const numbers = unique.map((name) => (/^\d+$/.test(name) ? Number(name) : NaN));
  const first = numbers.includes(0) ? 0 : 1;
  const last = Math.max(first - 1, ...numbers);
  // A declared list says how many points there are, whatever they are called.
  const numbered = declared ? last - first + 1 === unique.length : last - first < MAX_POINTS;
  if (numbered) {
    return {
      count: last - first + 1,
      positions: new Map(unique.map((name, i) => [name, numbers[i]! - first])),
    };
  }
  const ordered = declared ? unique : sortNaturally(unique);
  return { count: ordered.length, positions: new Map(ordered.map((name, i) => [name, i])) };
}

/** Padded, because dlib sorts names as text. */
export function pointName(index: number, count: number): string {
  return String(index).padStart(Math.max(2, String(count - 1).length), '0');
}
