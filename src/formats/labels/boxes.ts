import { InputError } from '../../core/errors.ts';
import type { Frame } from '../../core/records/frame.ts';
import { inDisplayPixels } from '../../core/shapes/pixel-aspect.ts';
import type { Box } from '../../core/shapes/shape.ts';
import { tailsOf } from '../folder.ts';
import { openTable } from '../table.ts';
import { naming } from '../text.ts';

export const FILE_COLUMNS = ['file', 'filename', 'image', 'path'];

/** Holds boxes by video frame, as the table numbers it. Those that name no frame are under -1. */
type BoxesByFrame = Map<number, Box[]>;

function readBoxRows(path: string): Map<string, BoxesByFrame> {
  const files = new Map<string, BoxesByFrame>();
  const { header, rows } = openTable(path, FILE_COLUMNS);
  const file = header.require(...FILE_COLUMNS);
  const frameColumn = header.find('frame');
  const columns = [
    header.require('x', 'left'),
    header.require('y', 'top'),
    header.require('width', 'w'),
    header.require('height', 'h'),
  ];
  for (const row of rows) {
    const values = columns.map((column) => row.number(column));
    if (values.every(Number.isNaN)) continue;
    const bad = values.findIndex((value, i) => Number.isNaN(value) || (i >= 2 && value <= 0));
    if (bad >= 0) throw row.fault(columns[bad]!, bad < 2 ? 'is not a number' : 'is not a positive number');
    const [x, y, width, height] = values as [number, number, number, number];
    const name = tailsOf(row.text(file))[0];
    if (!name) throw row.fault(file, 'is not a file name');
    const frame = Number.isNaN(row.number(frameColumn)) ? -1 : row.number(frameColumn);
    const frames: BoxesByFrame = files.get(name) ?? new Map();
    files.set(name, frames);
    if (!frames.get(frame)?.push({ x, y, width, height })) frames.set(frame, [{ x, y, width, height }]);
  }
  if (files.size === 0) throw new InputError('It holds no boxes.');
  return files;
}

/**
 * Reads `file,x,y,width,height` in 0-based pixels, with `frame` for videos, from 1 unless there is a 0. A row belongs to
 * the picture whose path ends in its `file`, or else to the one picture whose name its `file` ends in.
 */
export function readBoxes(path: string): (frame: Frame) => Box[] {
  const files = naming(path, () => readBoxRows(path));
  /** An entry is null where several files' paths end alike. */
  const byTail = new Map<string, BoxesByFrame | null>();
  for (const [name, frames] of files) {
    for (const tail of tailsOf(name)) byTail.set(tail, byTail.has(tail) ? null : frames);
  }
  const owners = new Map<BoxesByFrame, { name: string; path: string }>();

  return ({ name, media, displaySize: shown }) => {
    const exact = tailsOf(media.path).find((tail) => files.has(tail));
    const frames = exact ? files.get(exact) : byTail.get(tailsOf(name)[0]!);
    if (!frames) return [];
    const owner = owners.get(frames) ?? { name, path: media.path };
    owners.set(frames, owner);
    if (owner.path !== media.path) {
      if (files.has(tailsOf(owner.name)[0]!) && owner.name !== name) return [];
      throw new InputError(
        `${path}: one row fits both ${owner.path} and ${media.path}. Give each file with its folder.`,
      );
    }
    if (media.frame === undefined) return [...frames.values()].flat();
    const boxes = frames.get(media.frame + (frames.has(0) ? 0 : 1)) ?? frames.get(-1) ?? [];
    return boxes.map((box) => inDisplayPixels(shown, { box }).box);
  };
}
