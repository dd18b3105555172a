import { Random } from '../../../random.ts';

const SHARE = 0.2;
/** This many faces are enough for the few parameters of a calibration. */
const MAX_HELD_OUT = 400;

/**
 * Orders the faces so that the last `heldOut` form a validation set. It holds whole subjects, unless there is
 * only one. A face of no known subject counts as a subject of its own.
 */
export function holdOut(
  subjects: readonly (string | undefined)[],
  seed: number,
): { order: number[]; heldOut: number } {
  const faces = [...subjects.keys()];
  const wanted = Math.min(MAX_HELD_OUT, Math.ceil(SHARE * faces.length));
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
