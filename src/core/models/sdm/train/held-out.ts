import { Random } from '../../../random.ts';

const SHARE = 0.2;
/** So many faces fix the few numbers of a calibration. */
const ENOUGH = 400;

/**
 * Orders the faces so that the last `heldOut` may test what the others teach. They are whole subjects, unless
 * there is only one; a face of no known subject counts as one.
 */
export function holdOut(
  subjects: readonly (string | undefined)[],
  seed: number,
): { order: number[]; heldOut: number } {
  const faces = [...subjects.keys()];
  const wanted = Math.min(ENOUGH, Math.ceil(SHARE * faces.length));
  const choose = (groups: number[][]): Set<number> => {
    const chosen = new Set<number>();
    for (const group of new Random(seed).shuffled(groups)) {
      if (chosen.size >= wanted) break;
      if (2 * (chosen.size + group.length) <= faces.length) for (const face of group) chosen.add(face);
    }
    return chosen;
  };
  const bySubject = choose([...Map.groupBy(faces, (face) => subjects[face] ?? face).values()]);
  const chosen = bySubject.size > 0 ? bySubject : choose(faces.map((face) => [face]));
  return { order: [...faces.filter((face) => !chosen.has(face)), ...chosen], heldOut: chosen.size };
}
