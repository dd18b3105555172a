import type { Random } from '../../random.ts';
import { blend, packed, type Texels } from './mipmap.ts';
import { normalised, type Vector } from './vector.ts';

/** The lighting, background and sensor noise of a rendering. */
export interface Environment {
  /** Toward the lamp, in the camera's axes. */
  lightDirection: Vector;
  /** The lamp's share of the light; the rest comes from all around. */
  contrast: number;
  /** The gains of red, green and blue. */
  gains: Vector;
  /** Stretched over the picture, so that it is out of focus. */
  backdrop: Texels;
  /** The sensor's noise reaches this many levels. */
  noise: number;
  noiseSeed: number;
}

const BACKDROP_SIDE = 64;
const MAX_OBJECTS = 24;

/** Even light on a grey background. */
export const PLAIN_ENVIRONMENT: Environment = {
  lightDirection: normalised([0, -0.3, -1]),
  contrast: 0.3,
  gains: [1, 1, 1],
  backdrop: { width: 1, height: 1, texels: Int32Array.of(packed(110, 110, 110)) },
  noise: 0,
  noiseSeed: 0,
};

function randomColour(random: Random): number {
  const grey = 30 + random.below(196);
  const channel = (): number => grey + Math.round(random.within(29));
  return packed(channel(), channel(), channel());
}

/** A shaded wall, with boxes and discs in front of it. */
function randomBackdrop(random: Random): Texels {
  const side = BACKDROP_SIDE;
  const texels = new Int32Array(side * side);
  const [from, to, slant] = [randomColour(random), randomColour(random), random.unit()];
  for (let at = 0; at < texels.length; at++)
    texels[at] = blend(
      from,
      to,
      Math.floor((256 * (slant * (at % side) + ((1 - slant) * at) / side)) / side),
    );
  for (let objects = Math.floor(MAX_OBJECTS * random.unit() ** 2); objects > 0; objects--) {
    const [colour, opacity, round] = [randomColour(random), 64 + random.below(193), random.unit() < 0.3];
    const [midX, midY] = [random.below(side), random.below(side)];
    const reach = (): number => 1 + Math.floor((side / 3) * random.unit() ** 2);
    const [wide, high] = [reach(), reach()];
    for (let y = Math.max(0, midY - high); y < Math.min(side, midY + high); y++) {
      const half = round ? Math.round(wide * Math.sqrt(1 - ((y - midY) / high) ** 2)) : wide;
      for (let x = Math.max(0, midX - half); x < Math.min(side, midX + half); x++)
        texels[y * side + x] = blend(texels[y * side + x]!, colour, opacity);
    }
  }
  return { width: side, height: side, texels };
}

export function randomEnvironment(random: Random): Environment {
  const [exposure, warmth] = [0.9 + random.within(0.25), random.within(0.08)];
  return {
    lightDirection: normalised([random.within(1.3), random.within(0.7) - 0.4, -1]),
    contrast: 0.45 + random.within(0.3),
    gains: [exposure * (1 + warmth), exposure, exposure * (1 - warmth)],
    backdrop: randomBackdrop(random),
    noise: 5 * random.unit(),
    noiseSeed: random.below(2 ** 31),
  };
}
