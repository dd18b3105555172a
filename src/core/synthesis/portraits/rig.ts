import { clamp } from '../../numbers.ts';
import { span } from '../../shapes/scheme.ts';
import { pointAt, pointCount, type Point, type Shape } from '../../shapes/shape.ts';
import type { AnimationState } from './animation.ts';
import { gaussian, lerp, smoothstep } from './curves.ts';
import { EYES, MOUTH, pointsOf, type Group } from './portrait.ts';

/** How one point of the mesh takes part in each movement. */
export interface VertexWeights {
  /** Toward the camera, in face units. */
  depth: number;
  /** 1 turns with the head, 0 stays with the body. */
  head: number;
  /** How far right and down it moves when the mouth opens fully. */
  jaw: Point;
  /** How far it rises with the brows. */
  brows: number;
  /** How much it faces the image's right, from -1 to 1. */
  facing: number;
}

/** The head is half an ellipsoid with a nose on it. */
const SKULL = { width: 0.92, height: 1.4, depth: 0.8, y: -0.15 };
const OUTLINE_DEPTH = 0.2;
const NOSE_HEIGHT = 0.2;
/** The head turns about this depth, and rolls about this height. */
const PIVOT = { depth: 0.2, y: 0.6 };
const JAW_DROP = 0.11;
const BROW_LIFT = 0.03;
const BODY_SHARES: Partial<Record<Group, number>> = { neck: 0.3, chest: 0, border: 0 };
const LASHES = pointsOf('lashes');

export function rigOf(mean: Shape): VertexWeights[] {
  const tip = pointAt(mean, 30);
  const mouth = pointAt(mean, 62);
  const browLine = pointAt(mean, 19).y;
  const behind = [...pointsOf('crown'), ...pointsOf('ears')];
  const lids = [...LASHES, ...span(36, 47), ...pointsOf('lids')];
  const upperLip = [...span(49, 53), ...MOUTH.upper];
  const lowerLip = [...span(55, 59), ...MOUTH.lower];
  const weights = span(0, pointCount(mean) - 1).map((point): VertexWeights => {
    const { x, y } = pointAt(mean, point);
    const bulge = 1 - (x / SKULL.width) ** 2 - ((y - SKULL.y) / SKULL.height) ** 2;
    const nose = NOSE_HEIGHT * gaussian((x - tip.x) / 0.13, (y - tip.y) / (y < tip.y ? 0.3 : 0.11));
    const nearMouth = gaussian((x - mouth.x) / 0.3, (y - mouth.y) / 0.15);
    let drop = smoothstep(-0.2, 0.25, y - mouth.y) * gaussian(x / 0.8) * 0.85;
    if (upperLip.includes(point)) drop = 0.3 - 0.42 * gaussian((x / 0.22) ** 2);
    if (lowerLip.includes(point)) drop = 0.3 + 0.7 * gaussian((x / 0.21) ** 2);
    return {
      depth: behind.includes(point) ? OUTLINE_DEPTH : SKULL.depth * Math.sqrt(Math.max(0.02, bulge)) + nose,
      head: 1,
      jaw: { x: -0.2 * (x - mouth.x) * nearMouth, y: JAW_DROP * drop },
      brows: lids.includes(point) ? 0 : BROW_LIFT * gaussian(x / 0.7, (y - browLine) / 0.13),
      facing: clamp(x / SKULL.width, -1, 1),
    };
  });
  for (const [group, head] of Object.entries(BODY_SHARES)) {
    for (const point of pointsOf(group as Group)) {
      const facing = weights[point]!.facing * 0.7;
      weights[point] = { depth: 0.45, head, jaw: { x: 0, y: 0 }, brows: 0, facing };
    }
  }
  return weights;
}

/** Lowers the upper lids, lashes and all, onto the lower ones. */
export function blinked(shape: Shape, blink: number): Shape {
  const result = shape.slice();
  EYES.forEach(({ upper, lower }, eye) => {
    upper.forEach((point, i) => {
      for (const axis of [0, 1]) {
        const gap = blink * (shape[2 * lower[i]! + axis]! - shape[2 * point + axis]!);
        result[2 * point + axis]! += 0.85 * gap;
        result[2 * LASHES[eye * upper.length + i]! + axis]! += 0.85 * gap;
        result[2 * lower[i]! + axis]! -= 0.13 * gap;
      }
    });
  });
  return result;
}

/** The face seen from the front. `smile` is what this face's full smile adds to `neutral`. */
export function expressed(
  rig: readonly VertexWeights[],
  neutral: Shape,
  smile: Shape,
  state: AnimationState,
): Shape {
  const shape = neutral.map((value, i) => value + state.smile * smile[i]!);
  rig.forEach(({ jaw, brows }, point) => {
    shape[2 * point]! += state.jaw * jaw.x;
    shape[2 * point + 1]! += state.jaw * jaw.y - state.brows * brows;
  });
  return blinked(shape, state.blink);
}

/** Pitch, then yaw, then roll, seen from far away. */
export function turned(
  rig: readonly VertexWeights[],
  shape: Shape,
  { yaw, pitch, roll }: AnimationState,
): Shape {
  const result = shape.slice();
  rig.forEach(({ depth, head }, point) => {
    const { x, y } = pointAt(shape, point);
    const z = depth - PIVOT.depth;
    const down = y * Math.cos(pitch) - z * Math.sin(pitch) - PIVOT.y;
    const across = x * Math.cos(yaw) - (z * Math.cos(pitch) + y * Math.sin(pitch)) * Math.sin(yaw);
    result[2 * point] = lerp(x, across * Math.cos(roll) - down * Math.sin(roll), head);
    result[2 * point + 1] = lerp(y, across * Math.sin(roll) + down * Math.cos(roll) + PIVOT.y, head);
  });
  return result;
}
