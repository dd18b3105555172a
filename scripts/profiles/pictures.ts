import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import sharp from 'sharp';
import { squareBox } from '../../src/core/models/multiview/side-shapes.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';
import { formatLjson } from '../../src/formats/labels/ljson.ts';

/** A picture on disk with 68 points. Hidden ones are at their projected places behind the head. */
export interface Labelled {
  path: string;
  points: Shape;
  hidden: number[];
}

const TILE = 150;
/** Of the face's size, on each side. */
const MARGIN = 0.2;

/** Writes the label beside the picture. */
export function writeLabel({ path, points, hidden }: Labelled): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path.replace(/\w+$/, 'ljson'),
    formatLjson({ faces: [{ landmarks: { scheme: face68.id, points, hidden } }] }),
  );
}

async function tileOf({ path, points, hidden }: Labelled, caption: string): Promise<string> {
  const { x, y, width: side } = squareBox(points);
  const { data, info } = await sharp(path).jpeg().toBuffer({ resolveWithObject: true });
  const dots = span(0, face68.pointCount - 1).map((point) => {
    const colour = hidden.includes(point) ? 'red" opacity="0.45' : 'lime';
    return `<circle cx="${points[2 * point]! + 0.5}" cy="${points[2 * point + 1]! + 0.5}" r="${side / 95}" fill="${colour}"/>`;
  });
  const extent = side * (1 + 2 * MARGIN);
  return (
    `<svg width="${TILE}" height="${TILE}" viewBox="${x - MARGIN * side} ${y - MARGIN * side} ${extent} ${extent}">` +
    `<image width="${info.width}" height="${info.height}" href="data:image/jpeg;base64,${data.toString('base64')}"/>` +
    `${dots.join('')}</svg><text x="2" y="11" font-size="11" fill="yellow">${caption}</text>`
  );
}

/** For checking labels by eye. */
export async function writeContactSheet(
  out: string,
  faces: readonly (Labelled & { caption?: string })[],
  columns: number,
): Promise<void> {
  const tiles: string[] = [];
  for (const [i, face] of faces.entries()) {
    const place = `translate(${TILE * (i % columns)} ${TILE * Math.floor(i / columns)})`;
    tiles.push(`<g transform="${place}">${await tileOf(face, face.caption ?? '')}</g>`);
  }
  const size = `width="${TILE * columns}" height="${TILE * Math.ceil(faces.length / columns)}"`;
  mkdirSync(dirname(out), { recursive: true });
  await sharp(Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${tiles.join('')}</svg>`))
    .png()
    .toFile(out);
}
