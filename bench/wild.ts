import { join } from 'node:path';
import { framesIn } from '../scripts/data-sets.ts';
import type { Frame } from '../src/core/records/frame.ts';
import { face49 } from '../src/core/shapes/face-schemes.ts';
import { converterTo } from '../src/core/shapes/schemes.ts';
import type { Box, Shape } from '../src/core/shapes/shape.ts';
import { readBoxes } from '../src/formats/labels/boxes.ts';

export type Part = 'train' | 'test';

export interface WildFace {
  frame: Frame;
  box: Box;
  /** 49 points. */
  label: Shape;
}

export function wildFolder(faces: string, part: Part): string {
  return join(faces, 'wild', part);
}

/** A command's arguments for one part, with its supplied boxes. */
export function wildWithBoxes(faces: string, part: Part): string[] {
  return [wildFolder(faces, part), '--boxes', `${wildFolder(faces, part)}.boxes.csv`];
}

export async function readWild(faces: string, part: Part): Promise<WildFace[]> {
  const boxesOf = readBoxes(`${wildFolder(faces, part)}.boxes.csv`);
  const convert = converterTo(face49);
  return (await framesIn(wildFolder(faces, part))).map((frame) => {
    const { points, scheme } = frame.faces[0]!.landmarks!;
    return { frame, box: boxesOf(frame)[0]!, label: convert(points, scheme)! };
  });
}
