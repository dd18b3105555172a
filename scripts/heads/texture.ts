import type { Picture } from '../../src/core/image/texture.ts';
import type { Random } from '../../src/core/random.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { distance, type Point } from '../../src/core/shapes/shape.ts';
import { mipmapOf, sample, type Texels } from '../../src/core/synthesis/meshes/mipmap.ts';
import { meanOf, plus, vectorAt, type Vector } from '../../src/core/synthesis/meshes/vector.ts';
import { between, smoothstep } from '../../src/core/synthesis/portraits/curves.ts';
import { ATLAS_SIDE, type Atlas } from './atlas.ts';

/** A frontal photograph, and where it shows a point of the head. */
export interface Portrait {
  photo: Picture;
  pixelOf: (point: Vector) => Point;
  /** Between the eyes. */
  centre: Point;
  hairline: Point[];
}

/** How much hair grows at a point. `length` is how far below the eyes it ends behind the ears. */
export function hairAt([x, y, z]: Vector, length: number): number {
  const hairline = -0.85 + 0.65 * smoothstep(0.2, 0.6, z) + (0.2 + length) * smoothstep(1.2, 1.5, z);
  const sideburn = smoothstep(0.5, 0.62, z) * smoothstep(0.85, 0.75, z) * smoothstep(0.2, 0, y);
  return (
    Math.max(smoothstep(hairline + 0.08, hairline - 0.08, y), sideburn) * smoothstep(1.3, 1.1, Math.abs(x))
  );
}

function colourAt(level: Texels, { width, height }: Picture, { x, y }: Point): Vector {
  const texel = sample(level, (x + 0.5) / width, (y + 0.5) / height);
  return [texel & 255, (texel >> 8) & 255, texel >> 16];
}

function mixed(a: Vector, b: Vector, share: number): Vector {
  return plus(plus(a, a, -share), b, share);
}

/**
 * A texture that is the photograph where the head faces it. Elsewhere it carries on the nearest skin's colour
 * over the scan's own detail, with painted hair and a shirt.
 */
export function textured(
  atlas: Atlas,
  head: {
    vertices: Float64Array;
    normals: Float32Array;
    landmarks: Float64Array;
    hair: number[];
    isBald: boolean;
  },
  { photo, pixelOf, centre, hairline }: Portrait,
  random: Random,
): Picture & { channels: 3; pixels: Uint8Array } {
  const levels = mipmapOf(photo);
  const landmark = (point: number): Vector => vectorAt(head.landmarks, point);
  const skin = span(1, 15).map((point) => {
    const [x, y, z] = landmark(point);
    const inside = pixelOf([0.8 * x, 0.6 + 0.82 * (y - 0.6), z]);
    return { place: landmark(point), colour: colourAt(levels[3]!, photo, inside) };
  });
  const cheeks = meanOf([skin[0]!.colour, skin[1]!.colour, skin[13]!.colour, skin[14]!.colour]);
  const hairColours = hairline
    .map((point) => colourAt(levels[2]!, photo, between(centre, point, 1.15)))
    .sort((a, b) => a[1] - b[1]);
  const hairColour = hairColours[Math.floor(hairColours.length / 3)]!;
  const grey = 20 + random.below(180);
  const shirt = [0, 1, 2].map(() => grey + random.within(20)) as Vector;
  const jawBelow = (x: number): number => {
    const outline = span(0, 16).map(landmark);
    const next = outline.findIndex((point) => point[0] > x);
    if (next <= 0) return 0;
    const [a, b] = [outline[next - 1]!, outline[next]!];
    return a[1] + ((b[1] - a[1]) * (x - a[0])) / (b[0] - a[0]);
  };

  // Not far past the hairline, the photograph shows its backdrop.
  const pastHairline = (pixel: Point): number => {
    const nearest = hairline.reduce((a, b) => (distance(a, pixel) < distance(b, pixel) ? a : b));
    return smoothstep(1.05, 1.2, distance(centre, pixel) / distance(centre, nearest));
  };

  // By vertex: the painted colour, the place in the photograph, the photograph's share, and the hair's.
  const FIELDS = 7;
  const fields = new Float32Array(FIELDS * head.hair.length);
  head.hair.forEach((scalp, i) => {
    const point = vectorAt(head.vertices, i);
    const [x, y, z] = point;
    const pixel = pixelOf(point);
    const past = head.isBald ? smoothstep(-0.32, -0.45, y) : pastHairline(pixel) * smoothstep(-0.1, -0.3, y);
    const hairy = head.isBald ? 0 : Math.max(scalp, past);
    let [colour, weight] = [cheeks, 8];
    for (const { place, colour: near } of skin) {
      const pull = 1 / (0.02 + (x - place[0]) ** 2 + (y - place[1]) ** 2 + (z - place[2]) ** 2) ** 2 / 8;
      colour = mixed(colour, near, pull / (weight += pull));
    }
    colour = mixed(
      mixed(colour, shirt, smoothstep(2, 2.25, y + 0.3 * z + 0.3 * Math.abs(x))),
      hairColour,
      hairy,
    );
    const central = smoothstep(0.58, 0.45, Math.hypot(x, 0.75 * (y - 0.35))) * smoothstep(0.35, 0.25, z);
    const facing = Math.max(central, smoothstep(0.3, 0.65, -head.normals[3 * i + 2]!));
    const share = facing * (1 - past) * smoothstep(0.6, 0.4, z) * smoothstep(0.02, -0.08, y - jawBelow(x));
    fields.set(
      [...colour, (pixel.x + 0.5) / photo.width, (pixel.y + 0.5) / photo.height, share, hairy],
      FIELDS * i,
    );
  });

  const strands = {
    width: 192,
    height: 40,
    texels: Int32Array.from({ length: 192 * 40 }, () => random.below(256)),
  };
  const pixels = new Uint8ClampedArray(3 * ATLAS_SIDE ** 2);
  const { vertices, shares, detail } = atlas;
  const field = (at: number, index: number): number =>
    shares[3 * at]! * fields[FIELDS * vertices[3 * at]! + index]! +
    shares[3 * at + 1]! * fields[FIELDS * vertices[3 * at + 1]! + index]! +
    shares[3 * at + 2]! * fields[FIELDS * vertices[3 * at + 2]! + index]!;
  for (let at = 0; at < detail.length; at++) {
    const share = field(at, 5);
    const strand = sample(strands, (at % ATLAS_SIDE) / ATLAS_SIDE, at / detail.length) / 128 - 1;
    const painted = (1 - share) * detail[at]! * (1 + 0.4 * field(at, 6) * strand);
    const seen = share > 0 ? sample(levels[0]!, field(at, 3), field(at, 4)) : 0;
    for (let channel = 0; channel < 3; channel++)
      pixels[3 * at + channel] = painted * field(at, channel) + share * ((seen >> (8 * channel)) & 255);
  }
  return { width: ATLAS_SIDE, height: ATLAS_SIDE, channels: 3, pixels: new Uint8Array(pixels.buffer) };
}
