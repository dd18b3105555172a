import sharp from 'sharp';
import type { Random } from '../../src/core/random.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import { rasterOf } from '../../src/formats/media/still.ts';

const SIDE = 256;

function noise(random: Random): ReturnType<typeof sharp> {
  const side = 6 + random.below(120);
  const pixels = Uint8Array.from({ length: side * side }, () => random.below(256));
  return sharp(pixels, { raw: { width: side, height: side, channels: 1 } }).resize(SIDE);
}

function drawing(random: Random): ReturnType<typeof sharp> {
  const grey = (): string => `hsl(0,0%,${random.below(101)}%)`;
  const reach = 10 + random.below(60);
  const roundness = random.unit();
  const shapes = Array.from({ length: 5 + random.below(120) }, () => {
    const [x, y] = [random.below(SIDE), random.below(SIDE)];
    const [width, height] = [2 + random.below(reach), 2 + random.below(reach)];
    const corner = random.unit() < roundness ? reach : 0;
    const paint =
      random.unit() < 0.7 ? `fill="${grey()}"` : `fill="none" stroke="${grey()}" stroke-width="2"`;
    return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${corner}" ${paint}/>`;
  });
  const ground = `<rect width="100%" height="100%" fill="${grey()}"/>`;
  const svg = `<svg width="${SIDE}" height="${SIDE}">${ground}${shapes.join('')}</svg>`;
  return sharp(Buffer.from(svg)).blur(0.4 + 1.5 * random.unit());
}

/** A faceless picture of a kind that portraits' backgrounds lack: blotches, or a drawing. */
export function pattern(random: Random): Promise<GreyImage> {
  return rasterOf((random.unit() < 0.45 ? noise : drawing)(random).removeAlpha().toColourspace('b-w'));
}
