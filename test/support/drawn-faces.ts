import sharp from 'sharp';
import { Random } from '../../src/core/random.ts';
import { similarity, transformShape } from '../../src/core/shapes/affine.ts';
import { formatPts } from '../../src/formats/labels/pts.ts';

const PATTERN = Float64Array.of(-30, -22, 30, -22, -14, -6, 14, -6, 0, 8, -20, 28, 20, 28);

/**
 * Pictures of seven dots that move about, with exact labels and rough boxes, as files by name.
 * `labelShift` moves the label of the first dot: a quirk that only adaptation can learn.
 */
export async function drawnFaces(count: number, seed: number, { labelShift = 0, missing = false } = {}) {
  const random = new Random(seed);
  const files: Record<string, string | Uint8Array> = {};
  let boxes = 'file,x,y,width,height\n';
  for (let face = 0; face < count; face++) {
    const centre = { x: 80 + random.within(10), y: 80 + random.within(10) };
    const pose = similarity(1 + random.within(0.15), random.within(0.2), centre);
    const shape = transformShape(
      pose,
      PATTERN.map((value) => value + random.within(3)),
    );
    const dots = Array.from(
      { length: 7 },
      (_, i) => `<circle cx="${shape[2 * i] + 0.5}" cy="${shape[2 * i + 1] + 0.5}" r="4"/>`,
    );
    const svg = `<svg width="160" height="160"><rect width="160" height="160" fill="#ccc"/>${dots.join('')}</svg>`;
    shape[0] += labelShift;
    if (missing && face % 3 === 0) shape.fill(NaN, 2 * (face % 7), 2 * (face % 7) + 2);
    files[`${face}.png`] = await sharp(Buffer.from(svg)).png().toBuffer();
    files[`${face}.pts`] = formatPts(shape);
    boxes += `${face}.png,${centre.x - 45 + random.within(4)},${centre.y - 45 + random.within(4)},90,90\n`;
  }
  return { ...files, 'boxes.csv': boxes };
}
