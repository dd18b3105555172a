import { InputError } from '../../core/errors.ts';
import { isCustom, schemeContent, type SchemeContent } from '../../core/shapes/custom-scheme.ts';
import { pointNames } from '../../core/shapes/point-names.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { isUnnamed, pointKeys } from '../../core/shapes/schemes.ts';
import { distance, pointAt, type Point, type Shape } from '../../core/shapes/shape.ts';

/** In the order of `eyeCorners`, then `mouthCorners`. */
export const CORNERS = [
  'Left eye, outer',
  'Left eye, inner',
  'Right eye, inner',
  'Right eye, outer',
  'Mouth, left',
  'Mouth, right',
] as const;
export type Corner = (typeof CORNERS)[number];

export interface DraftPoint extends Point {
  key: string;
  name: string;
  /** The key of its mirror image: its own on the midline. */
  twin?: string;
  corner?: Corner;
}

export interface DraftLine {
  name: string;
  keys: string[];
  closed: boolean;
}

/** A scheme being edited. Everything refers to points by key, so reordering them disturbs nothing. */
export interface Draft {
  title: string;
  points: DraftPoint[];
  lines: DraftLine[];
}

function freshKey(): string {
  return crypto.randomUUID().slice(-12);
}

export function draftOf(scheme: Scheme, template: Shape): Draft {
  const suffix = isUnnamed(scheme) ? `#${freshKey()}` : '';
  const keys = pointKeys(scheme).map((key) => key + suffix);
  const corners = [...(scheme.eyeCorners ?? [-1, -1, -1, -1]), ...(scheme.mouthCorners ?? [])];
  return {
    title: isCustom(scheme) ? scheme.title : scheme.id,
    points: pointNames(scheme).map((name, point) => ({
      key: keys[point]!,
      name,
      ...pointAt(template, point),
      twin: keys[scheme.mirror?.[point] ?? -1],
      corner: CORNERS[corners.indexOf(point)],
    })),
    lines: scheme.parts.map(({ name, points, closed }) => ({
      name,
      keys: points.map((point) => keys[point]!),
      closed,
    })),
  };
}

export function shapeOfDraft({ points }: Draft): Shape {
  return Float64Array.from(points.flatMap(({ x, y }) => [x, y]));
}

function numbering({ points }: Draft): (key: string) => number {
  const numbers = new Map(points.map(({ key }, index) => [key, index]));
  return (key) => numbers.get(key)!;
}

export function partsOf(draft: Draft): SchemeContent['parts'] {
  const numberOf = numbering(draft);
  return draft.lines.map(({ name, keys, closed }) => ({ name, points: keys.map(numberOf), closed }));
}

/** Throws an error that says why, if the draft cannot be saved. */
export function contentOf(draft: Draft): SchemeContent {
  const { title, points } = draft;
  const cornersOf = (wanted: readonly Corner[]): number[] | undefined => {
    const found = wanted.map((corner) => points.findIndex((point) => point.corner === corner));
    if (found.every((point) => point < 0)) return undefined;
    if (found.includes(-1))
      throw new InputError(`No point is the corner "${wanted[found.indexOf(-1)]}" yet.`);
    return found;
  };
  const single = points.find(({ twin }) => !twin);
  // Taking such a point for one on the midline would spoil every mirrored training face.
  if (single && points.some(({ twin }) => twin))
    throw new InputError(`"${single.name}" has no mirror image yet. Pair every point, or none.`);
  const numberOf = numbering(draft);
  const { data, error } = schemeContent.safeParse({
    title,
    keys: points.map(({ key }) => key),
    names: points.map(({ name }) => name),
    template: [...shapeOfDraft(draft)],
    parts: partsOf(draft),
    mirror: single ? undefined : points.map(({ twin }) => numberOf(twin!)),
    eyeCorners: cornersOf(CORNERS.slice(0, 4)),
    mouthCorners: cornersOf(CORNERS.slice(4)),
  });
  if (error) throw error;
  return data;
}

function withEach(draft: Draft, change: (point: DraftPoint) => Partial<DraftPoint> | false): Draft {
  return { ...draft, points: draft.points.map((point) => ({ ...point, ...change(point) })) };
}

export function changePoint(draft: Draft, key: string, change: Partial<DraftPoint>): Draft {
  const taken = (point: DraftPoint): boolean => Boolean(change.corner) && point.corner === change.corner;
  return withEach(draft, (point) => (point.key === key ? change : taken(point) && { corner: undefined }));
}

export function movePoints(draft: Draft, keys: readonly string[], by: Point): Draft {
  return withEach(draft, ({ key, x, y }) => keys.includes(key) && { x: x + by.x, y: y + by.y });
}

function numberedName(stem: string, first: number, taken: readonly { name: string }[]): string {
  const name = `${stem} ${first}`;
  return taken.some((one) => one.name === name) ? numberedName(stem, first + 1, taken) : name;
}

/** Adds a point after the last. */
export function addPoint(draft: Draft, { x, y }: Point): Draft {
  const name = numberedName('point', draft.points.length, draft.points);
  return { ...draft, points: [...draft.points, { key: freshKey(), name, x, y }] };
}

export function removePoints(draft: Draft, keys: readonly string[]): Draft {
  const { points } = withEach(draft, ({ twin = '' }) => keys.includes(twin) && { twin: undefined });
  const lines = draft.lines
    .map((line) => ({ ...line, keys: line.keys.filter((key) => !keys.includes(key)) }))
    .filter((line) => line.keys.length > 0);
  return { ...draft, points: points.filter(({ key }) => !keys.includes(key)), lines };
}

export function renumber(draft: Draft, key: string, number: number): Draft {
  const point = draft.points.find((one) => one.key === key)!;
  const others = draft.points.filter((one) => one !== point);
  return { ...draft, points: others.toSpliced(Math.max(0, number), 0, point) };
}

export function addLine(draft: Draft, keys: readonly string[]): Draft {
  const name = numberedName('line', draft.lines.length + 1, draft.lines);
  return { ...draft, lines: [...draft.lines, { name, keys: [...keys], closed: false }] };
}

/** Makes two points each other's mirror image. Their former partners become unpaired. */
export function pair(draft: Draft, one: string, other: string | undefined): Draft {
  return withEach(draft, ({ key, twin }) => {
    if (key === one) return { twin: other };
    if (key === other) return { twin: one };
    return (twin === one || twin === other) && { twin: undefined };
  });
}

export function unpairAll(draft: Draft): Draft {
  return withEach(draft, () => ({ twin: undefined }));
}

/** Pairs the points that have no mirror image by reflecting the template, the best matches first. */
export function pairByPosition(draft: Draft): Draft {
  const singles = draft.points.filter(({ twin }) => !twin);
  const paired = draft.points.filter(({ twin }) => twin);
  const balanced = paired.length > 0 ? paired : singles;
  const midline = balanced.reduce((sum, { x }) => sum + x, 0) / balanced.length;
  const matches = singles.flatMap((one, index) =>
    singles
      .slice(index)
      .map((other) => ({ one, other, gap: distance(one, { x: 2 * midline - other.x, y: other.y }) })),
  );
  const mirrors = new Map<string, string>();
  for (const { one, other } of matches.toSorted((a, b) => a.gap - b.gap)) {
    if (!mirrors.has(one.key) && !mirrors.has(other.key))
      mirrors.set(one.key, other.key).set(other.key, one.key);
  }
  return withEach(draft, ({ key, twin }) => ({ twin: twin ?? mirrors.get(key) }));
}
