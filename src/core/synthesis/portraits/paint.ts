import { coveredPixels, valueAt, type Picture, type TextureFrame } from '../../image/texture.ts';
import type { Random } from '../../random.ts';
import { invert, transformPoint, transformShape } from '../../shapes/affine.ts';
import { span } from '../../shapes/scheme.ts';
import { distance, pointAt, type Point } from '../../shapes/shape.ts';
import { gaussian, between, lerp, smoothstep, resampled, signedDistance } from './curves.ts';
import { CANVAS, placesOf, pointsOf, TO_CANVAS, toLevel } from './portrait.ts';

export type Colour = readonly [number, number, number];

/** A square picture with red in each pixel's low byte, then green and blue. */
export interface Canvas {
  side: number;
  pixels: Uint32Array;
}

interface Palette {
  shirt: Colour;
  backdrop: Colour;
}

const FROM_CANVAS = invert(TO_CANVAS);
const PIXEL = 1 / CANVAS.pixelsPerUnit;
const NOISE_SIDE = 256;
const CHEEK: Point = { x: -0.42, y: 0.05 };
const HIGHLIGHTS = 190;
const HAIR_BELOW_SKIN = 0.4;
/** Added to the logarithms: averaging leaves skin dull, and turns the shine on hair to grey. */
const GRADE: Colour = [0.085, 0.06, 0.035];
const HAIR_GRADE: Colour = [0.02, -0.02, -0.06];

export function packed(channel: (index: number) => number): number {
  let pixel = 0;
  for (let i = 0; i < 3; i++) pixel |= Math.max(0, Math.min(255, Math.round(channel(i)))) << (8 * i);
  return pixel;
}

function softPositive(value: number): number {
  return (value + Math.hypot(value, 0.2)) / 2;
}

function withSoftHighlights(level: number): number {
  const room = 250 - HIGHLIGHTS;
  return level < HIGHLIGHTS ? level : HIGHLIGHTS + room * Math.tanh((level - HIGHLIGHTS) / room);
}

/** Smooth over one unit, within ±1, for coordinates within ±128. */
function noiseField(random: Random): (x: number, y: number) => number {
  const pixels = new Float32Array(NOISE_SIDE ** 2).map(() => random.within(1));
  const field: Picture = { width: NOISE_SIDE, height: NOISE_SIDE, channels: 1, pixels };
  return (x, y) => valueAt(field, x + NOISE_SIDE / 2, y + NOISE_SIDE / 2, 0);
}

/** A pixel of the learnt texture. Distances are in face units, positive inside. */
interface Texel extends Point {
  pixel: number;
  /** Where its red is in a texture. */
  at: number;
  intoHead: number;
  intoFace: number;
  /** 1 on the scalp, 0 off it. */
  hair: number;
}

/**
 * Finishes a texture into a portrait. A few modes hold no strands or pores, and collars and loose hair
 * average to a blur, so those are painted.
 */
export class Painter {
  private readonly texels: Texel[];
  /** Where a cheek's red is in a texture. */
  private readonly cheekAt: number;
  private readonly collar: Point & { halfWidth: number };

  constructor(frame: TextureFrame) {
    const mean = transformShape(FROM_CANVAS, frame.reference);
    const at = (points: number[]): Point[] => placesOf(mean, points);
    const ears = pointsOf('ears');
    const [left, right, lowLeft, lowRight] = at(pointsOf('neck')) as [Point, Point, Point, Point];
    const crown = at(pointsOf('crown'));
    // The backdrop shows through behind the top of a real ear, so the outline tucks in there.
    const tucked = (point: number): Point => between(pointAt(mean, point), { x: 0, y: -0.3 }, 0.035);
    const head = [
      ...resampled(at(span(13, 3)), 21),
      ...resampled([...at(ears.slice(1, 5).reverse()), tucked(ears[0]!)], 8),
      ...resampled(crown, 30),
      ...resampled([tucked(ears[5]!), ...at(ears.slice(6))], 8),
    ];
    const neckSide = (high: Point, low: Point): Point[] =>
      resampled([{ x: high.x, y: 0.3 }, high, low, { x: 1.25 * low.x, y: low.y + 0.15 }], 8).map(
        ({ x, y }) => ({ x: 0.95 * x, y }),
      );
    const neck = [...neckSide(left, lowLeft), { x: 0, y: 2.5 }, ...neckSide(right, lowRight).reverse()];
    const face = [...at(pointsOf('hairline')), ...at([16, 14, 12, 10, 8, 6, 4, 2, 0])];
    const earTop = pointAt(mean, ears[0]!).y;
    this.collar = {
      x: (lowLeft.x + lowRight.x) / 2,
      y: lowLeft.y - 0.08,
      halfWidth: (lowRight.x - lowLeft.x) / 2 - 0.05,
    };
    this.texels = coveredPixels(frame).map((pixel, i) => {
      const point = transformPoint(FROM_CANVAS, {
        x: pixel % frame.width,
        y: Math.floor(pixel / frame.width),
      });
      const intoFace = signedDistance(face, point);
      const intoHead = Math.max(signedDistance(head, point), signedDistance(neck, point));
      const hair = smoothstep(0.03, -0.05, intoFace) * smoothstep(earTop + 0.03, earTop - 0.08, point.y);
      return { x: point.x, y: point.y, pixel, at: 3 * i, intoHead, intoFace, hair };
    });
    this.cheekAt = this.texels.find((texel) => distance(texel, CHEEK) < PIXEL)!.at;
  }

  /** Paints the same person, with the same hair and skin detail, from each of `textures`. */
  paint(textures: readonly Float32Array[], palette: Palette, random: Random): Canvas[] {
    const noise = noiseField(random);
    const { side } = CANVAS;
    const scene = new Uint32Array(side * side);
    const cloth = new Float32Array(side * side);
    for (let pixel = 0; pixel < scene.length; pixel++) {
      const { x, y } = transformPoint(FROM_CANVAS, { x: pixel % side, y: Math.floor(pixel / side) });
      const glow = 1.03 - 0.035 * (x * x + (y + 0.2) * (y + 0.2));
      const [cover, shade] = y > this.collar.y - 0.05 ? this.shirtAt(x, y, noise) : [0, 0];
      cloth[pixel] = cover;
      scene[pixel] = packed((i) => lerp(glow * palette.backdrop[i]!, shade * palette.shirt[i]!, cover));
    }

    const parting = random.within(0.4);
    const curl = random.unit() ** 2;
    const moles = Array.from({ length: random.below(3) }, () => ({
      x: (random.below(2) ? 1 : -1) * (0.4 + random.within(0.1)),
      y: 0.15 + random.within(0.2),
    }));
    const canvases = textures.map(() => ({ side, pixels: scene.slice() }));
    for (const { x, y, pixel, at, intoHead, intoFace, hair } of this.texels) {
      let detail = 0.022 * noise(70 * x, 70 * y) + 0.012 * noise(18 * x, 18 * y);
      let strands = 0;
      if (hair > 0) {
        // Strands fan out from the parting and bend down around the skull.
        const sway = (0.03 + 0.12 * curl) * noise(7 * x, 7 * y);
        const across =
          Math.atan2(Math.abs(x - parting), -y - 0.55) * Math.sign(x - parting) * 0.5 + sway * 0.5;
        const flow = across + 0.8 * intoFace * Math.tanh(3 * (x - parting));
        const along = (5 + 14 * curl) * Math.hypot(x - parting, y + 1);
        strands = 0.6 * noise(85 * flow, along) + 0.5 * noise(26 * flow, 40 + 0.6 * along);
        detail += 0.24 * hair * strands;
      }
      for (const mole of moles) detail -= 0.25 * gaussian((x - mole.x) / 0.011, (y - mole.y) / 0.011);
      const edge = intoHead - PIXEL + hair * 0.018 * (strands - 0.6);
      const soft = PIXEL * (1 + 0.8 * hair);
      const opacity = smoothstep(-soft, soft, edge) * (1 - cloth[pixel]!);
      textures.forEach((texture, k) => {
        // Beside the face, whatever is lighter than the cheek is the photographs' backdrop showing through.
        const beside = smoothstep(0.01, -0.02, intoFace);
        // The few bald training subjects would otherwise give some subjects hair as light as skin.
        const darker = hair * softPositive(texture[at + 1]! - texture[this.cheekAt + 1]! + HAIR_BELOW_SKIN);
        canvases[k]!.pixels[pixel] = packed((i) => {
          const learnt = texture[at + i]! - darker;
          const capped = lerp(learnt, Math.min(learnt, texture[this.cheekAt + i]! - 0.03), beside);
          const level = toLevel(capped + detail + GRADE[i]! + hair * HAIR_GRADE[i]!);
          return lerp((scene[pixel]! >> (8 * i)) & 255, withSoftHighlights(level), opacity);
        });
      });
    }
    return canvases;
  }

  /** A crew-necked shirt: how much of the pixel it covers, and how brightly it is lit. */
  private shirtAt(x: number, y: number, noise: (x: number, y: number) => number): [number, number] {
    const { collar } = this;
    const out = Math.abs(x - collar.x) - collar.halfWidth;
    const down = y - collar.y;
    const shoulder = 0.27 * out + 0.08 * smoothstep(-0.05, 0.3, out) + 0.9 * Math.max(0, out - 0.85) ** 2;
    const belowShoulder = down - Math.max(0, shoulder);
    const fromNeck = 0.4 * (Math.hypot((x - collar.x) / collar.halfWidth, down / 0.34) - 1);
    const folds = 0.05 * noise(5 * (x - 0.5 * x * down), 1.5 * y) + 0.015 * noise(60 * x, 60 * y);
    const seam = 0.18 * gaussian((fromNeck - 0.075) / 0.012) + 0.2 * gaussian(fromNeck / 0.015);
    const shade =
      0.88 + 0.2 * gaussian(belowShoulder / 0.3) - 0.12 * gaussian(x / 0.6, down / 0.6) + folds - seam;
    return [smoothstep(-PIXEL, PIXEL, Math.min(belowShoulder, fromNeck)), shade];
  }
}

/** The mouth's canvas is centred on the upper lip's inner edge at rest. */
export const MOUTH_CANVAS = { side: 160, pixelsPerUnit: 160 };

/** Upper teeth, darkness and a tongue, to be seen between the lips. */
export function paintMouth(random: Random): Canvas {
  const { side, pixelsPerUnit } = MOUTH_CANVAS;
  const toothWidth = 0.08 + random.within(0.008);
  const bite = 0.04 + random.within(0.008);
  const enamel: Colour = [218, 204, 186];
  const throat: Colour = [42, 18, 20];
  const tongue: Colour = [128, 60, 62];
  const pixels = new Uint32Array(side * side).map((_, pixel) => {
    const x = ((pixel % side) - side / 2) / pixelsPerUnit;
    const y = (Math.floor(pixel / side) - side / 2) / pixelsPerUnit;
    // Teeth look narrower and darker as the arch curves away.
    const tooth = Math.abs(x * (1 + 7 * x * x)) / toothWidth;
    const gap = gaussian((tooth - Math.round(tooth)) / 0.12);
    const teeth = smoothstep(0.007, -0.007, y - bite + 0.55 * x * x + 0.006 * gap);
    const light = (0.25 + 0.75 * gaussian(x / 0.23)) * (1 - 0.2 * gap);
    const floor = smoothstep(0.05, 0.13, y) * gaussian(x / 0.16);
    return packed((i) =>
      lerp(lerp(throat[i]!, tongue[i]!, floor), lerp(throat[i]!, enamel[i]!, light), teeth),
    );
  });
  return { side, pixels };
}
