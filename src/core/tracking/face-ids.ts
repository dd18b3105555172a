import { boundsOf, type Face } from '../records/frame.ts';
import { intersectionArea, intersectionOverUnion } from '../shapes/shape.ts';

/** Fits of one face overlap at least this much, even if one has no jaw or is only a box. */
const SAME_FACE_OVERLAP = 0.25;
/** A part of a face, such as the lips, lies within the whole by at least this share. */
const PART_WITHIN = 0.7;

/** Gives how well two faces overlap, or 0 if they are not one face. Another scheme may cover only a part of it. */
function overlapOf(one: Face, other: Face): number {
  const overlap = intersectionOverUnion(boundsOf(one)!, boundsOf(other)!);
  if (overlap >= SAME_FACE_OVERLAP) return overlap;
  if (one.landmarks?.scheme === other.landmarks?.scheme) return 0;
  const [a, b] = [one.box ?? boundsOf(one)!, other.box ?? boundsOf(other)!];
  const isWithin = intersectionArea(a, b) > PART_WITHIN * Math.min(a.width * a.height, b.width * b.height);
  return isWithin ? SAME_FACE_OVERLAP * intersectionOverUnion(a, b) : 0;
}

/** For each face, the id of the one of `known` that lies in its place. The closest match first, and no id twice. */
export function idsByPlace(faces: readonly Face[], known: readonly Face[]): (number | undefined)[] {
  const ids: (number | undefined)[] = faces.map(() => undefined);
  const pairs = known
    .filter(({ id }) => id !== undefined)
    .flatMap((other) => faces.map((face, i) => ({ i, id: other.id, overlap: overlapOf(face, other) })))
    .filter(({ overlap }) => overlap > 0)
    .sort((a, b) => b.overlap - a.overlap);
  for (const { i, id } of pairs) if (!ids.includes(id)) ids[i] ??= id;
  return ids;
}

/** Gives the faces the `ids` that `idsByPlace` found. One that got none keeps its own, unless another now has that. */
export function withFoundIds(faces: readonly Face[], ids: readonly (number | undefined)[]): Face[] {
  return faces.map((face, i) => ({ ...face, id: ids[i] ?? (ids.includes(face.id) ? undefined : face.id) }));
}

/** Gives each face that has no id that of the known face in its place, unless another face has it. */
export function withKnownIds<F extends Face>(faces: readonly F[], known: readonly Face[]): F[] {
  const unknown = faces.filter(({ id }) => id === undefined);
  const unused = known.filter(({ id }) => !faces.some((face) => face.id === id));
  const ids = idsByPlace(unknown, unused);
  return faces.map((face) => {
    const id = ids[unknown.indexOf(face)];
    return id === undefined ? face : { ...face, id };
  });
}

/** Each face's id. A face without one gets the lowest number that none of `faces` and `others` has. */
export function completeIds(faces: readonly Face[], others: readonly Face[] = []): number[] {
  const used = new Set([...faces, ...others].map(({ id }) => id));
  let free = 0;
  return faces.map(({ id }) => {
    while (used.has(free)) free++;
    return id ?? free++;
  });
}

export function withIds<F extends Face>(
  faces: readonly F[],
  others: readonly Face[] = [],
): (F & { id: number })[] {
  return completeIds(faces, others).map((id, i) => ({ ...faces[i]!, id }));
}
