/** What the points of a shape mean. Left and right are the image's sides. */
export interface Scheme {
  id: string;
  title: string;
  pointCount: number;
  parts: readonly SchemePart[];
  /** Left outer, left inner, right inner, right outer. The outer pair normalises errors. */
  eyeCorners?: readonly [number, number, number, number];
  mouthCorners?: readonly [number, number];
  /** Point i of a mirrored face is point `mirror[i]` of the face. */
  mirror?: readonly number[];
  /** The `face68` point at the same place as each point, or -1. Built-in schemes map through `face68`. */
  face68?: readonly number[];
  /** Names by point index. `pointNames` names the others. */
  names?: Readonly<Record<number, string>>;
  /** In a lab's own scheme, each point's identity, which stays the same in every version and copy. */
  keys?: readonly string[];
  /** A shape to start annotating from, at any scale. */
  template?: readonly number[];
}

/** A line drawn through points. */
export interface SchemePart {
  name: string;
  points: readonly number[];
  closed: boolean;
}

/** The integers from `first` to `last`, both included, counting up or down. */
export function span(first: number, last: number): number[] {
  const step = last < first ? -1 : 1;
  // This runs for every fit, and `Array.from` is much slower.
  const values: number[] = [];
  for (let i = 0; i <= Math.abs(last - first); i++) values.push(first + i * step);
  return values;
}

export function line(name: string, points: readonly number[]): SchemePart {
  return { name, points, closed: false };
}

export function loop(name: string, points: readonly number[]): SchemePart {
  return { name, points, closed: true };
}

/** Two runs of points that correspond one to one. */
export type Pairing = readonly [readonly number[], readonly number[]];

/** Points in no pairing lie on the midline. */
export function mirrorOf(pointCount: number, pairings: readonly Pairing[]): number[] {
  const mirror = span(0, pointCount - 1);
  for (const [left, right] of pairings) {
    left.forEach((point, i) => {
      mirror[point] = right[i]!;
      mirror[right[i]!] = point;
    });
  }
  return mirror;
}

/** Each pairing gives a scheme's own points, then their `face68` numbers. */
export function face68Of(pointCount: number, pairings: readonly Pairing[]): number[] {
  const targets = Array.from({ length: pointCount }, () => -1);
  for (const [own, theirs] of pairings) own.forEach((point, i) => (targets[point] = theirs[i]!));
  return targets;
}
