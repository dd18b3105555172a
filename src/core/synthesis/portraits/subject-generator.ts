import { dot } from '../../linalg/dot.ts';
import { appearanceOf } from '../../models/aam/appearance-model.ts';
import { clamp } from '../../numbers.ts';
import { Random } from '../../random.ts';
import { pointAt, type Shape } from '../../shapes/shape.ts';
import { gaussian, lerp } from './curves.ts';
import { Painter, paintMouth, type Canvas, type Colour } from './paint.ts';
import { MOUTH, pointsOf, textureFrameOf, type PortraitModel } from './portrait.ts';

/** A generated person. */
export interface Subject {
  shape: Shape;
  /** What their full smile adds to `shape`. */
  smile: Shape;
  neutral: Canvas;
  smiling: Canvas;
  mouth: Canvas;
}

const SHIRTS: Colour[] = [
  [52, 74, 112],
  [150, 62, 58],
  [66, 108, 92],
  [206, 166, 84],
  [62, 64, 72],
  [112, 88, 134],
  [70, 128, 150],
  [188, 116, 84],
];
const BACKDROPS: Colour[] = [
  [200, 208, 216],
  [216, 210, 200],
  [198, 210, 204],
  [208, 208, 212],
  [190, 202, 216],
];
/** Multiples of the golden ratio spread evenly from 0 to 1, however few are taken. */
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;
/** In standard deviations: farther out, a linear model stops giving faces. */
const MAX_DEVIATIONS = 1.5;
const SPREAD = 0.85;
/** In face units. */
const MAX_LOCAL_SHIFT = 0.014;

/** Adds small local deformations around the eyes, nose, mouth and jaw, which the modes lack. */
function withLocalDeformations(shape: Shape, random: Random): Shape {
  const result = shape.slice();
  for (const feature of [19, 24, 37, 44, 30, 48, 54, 4, 12]) {
    const centre = pointAt(shape, feature);
    const shift = { x: random.within(MAX_LOCAL_SHIFT), y: random.within(MAX_LOCAL_SHIFT) };
    const expansion = random.within(0.08);
    for (let i = 0; i < shape.length; i += 2) {
      const x = shape[i]! - centre.x;
      const y = shape[i + 1]! - centre.y;
      const weight = gaussian(x / 0.2, y / 0.2);
      result[i]! += weight * (shift.x + expansion * x);
      result[i + 1]! += weight * (shift.y + expansion * y);
    }
  }
  MOUTH.lower.forEach((point, i) =>
    result.copyWithin(2 * point, 2 * MOUTH.upper[i]!, 2 * MOUTH.upper[i]! + 2),
  );
  return result;
}

/** Generates any number of people from a seed. */
export class SubjectGenerator {
  private readonly model: PortraitModel;
  private readonly seed: number;
  private readonly painter: Painter;

  constructor(model: PortraitModel, seed: number) {
    this.model = model;
    this.seed = seed;
    this.painter = new Painter(textureFrameOf(model.appearance.shape.mean, model.triangles));
  }

  subject(index: number): Subject {
    const { model } = this;
    const random = new Random(this.seed, index);
    const shared = new Random(this.seed);
    const tone = lerp(...model.tone.range, (shared.unit() + index * GOLDEN_SHARE) % 1);
    const palette = {
      shirt: shared.shuffled(SHIRTS)[index % SHIRTS.length]!,
      backdrop: shared.shuffled(BACKDROPS)[index % BACKDROPS.length]!,
    };
    const { shape, texture } = appearanceOf(model.appearance, this.drawWithTone(tone, random));
    const textures = [texture, texture.map((value, i) => value + model.smile.texture[i]!)];
    const [neutral, smiling] = this.painter.paint(textures, palette, random) as [Canvas, Canvas];
    const breadth = 1.15 + random.within(0.15);
    const asymmetry = random.within(0.6);
    const fixed = 2 * pointsOf('border')[0]!;
    const smile = shape.map((_, i) =>
      i < fixed ? model.smile.shape[i]! * (breadth + asymmetry * shape[i - (i % 2)]!) : 0,
    );
    return {
      shape: withLocalDeformations(shape, random),
      smile,
      neutral,
      smiling,
      mouth: paintMouth(random),
    };
  }

  /** Conditions a normal draw on skin tone, which chance alone would keep near the training set's commonest. */
  private drawWithTone(tone: number, random: Random): number[] {
    const { slopes } = this.model.tone;
    const drawn = slopes.map(() => clamp(SPREAD * random.normal(), -MAX_DEVIATIONS, MAX_DEVIATIONS));
    const step = (tone - dot(slopes, drawn)) / dot(slopes, slopes);
    return drawn.map((value, i) => value + step * slopes[i]!);
  }
}
