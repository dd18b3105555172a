import { setImmediate as breathe } from 'node:timers/promises';
import type { SplitRequest } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { requireFrames } from './frames.ts';
import { batches, type Library } from './library.ts';
import { putMark } from './marks.ts';

export interface SplitReport {
  splits: { name: string; subjects: number; frames: number }[];
  /** Frames that name no subject. They were split by sequence or by file, which may not keep people apart. */
  withoutSubject: number;
}

/** What must stay on one side: a subject, else a sequence, else a file. */
interface Unit {
  subjectId: number | null;
  frameIds: number[];
}

/** Whole numbers, none of them 0, that add up to `total` and follow `shares` as nearly as they can. */
export function apportion(total: number, shares: readonly number[]): number[] {
  const whole = sum(shares);
  const sizes = shares.map(() => 1);
  for (let given = shares.length; given < total; given++) {
    const owed = shares.map((share, i) => (total * share) / whole - sizes[i]!);
    sizes[owed.indexOf(Math.max(...owed))]!++;
  }
  return sizes;
}

/** Keyed by names, so that one seed gives one split in every library that holds the same data. */
async function unitsOf(library: Library, ids: readonly number[]): Promise<Unit[]> {
  const units = new Map<string, Unit>();
  for (const batch of batches(ids, 5000)) {
    const rows = library.tuples<[number, number | null, string]>(
      `SELECT frames.id, subject_id, coalesce(
         'subject ' || subjects.name || char(0) || coalesce(datasets.name, subject_id),
         'sequence ' || sequence || char(0) || datasets.name, 'file ' || frames.name || char(0) || datasets.name)
       FROM json_each(?) CROSS JOIN frames ON frames.id = value LEFT JOIN subjects ON subjects.id = subject_id
       LEFT JOIN datasets ON datasets.id = iif(subject_id, subjects.dataset_id, frames.dataset_id)`,
      JSON.stringify(batch),
    );
    for (const [id, subjectId, key] of rows) {
      if (!units.has(key)) units.set(key, { subjectId, frameIds: [] });
      units.get(key)!.frameIds.push(id);
    }
    await breathe();
  }
  return [...units.keys()].sort().map((key) => units.get(key)!);
}

/** Deals a selection's subjects into splits, in place of those they were in. */
export async function splitSubjects(
  library: Library,
  { filter, shares, seed }: SplitRequest,
): Promise<SplitReport> {
  const names = Object.keys(shares).sort();
  if (names.length === 0) throw new InputError('Name at least one split.');
  const units = new Random(seed).shuffled(await unitsOf(library, requireFrames(library, filter)));
  if (units.length < names.length) {
    throw new InputError(
      `${names.length} splits need as many subjects, and the selection has ${units.length}.`,
    );
  }
  const sizes = apportion(
    units.length,
    names.map((name) => shares[name]!),
  );
  const dealt = names.map((name, i) => ({ name, units: units.splice(0, sizes[i]) }));
  const loose = dealt.flatMap(({ name, units }) =>
    units.filter((unit) => !unit.subjectId).flatMap((unit) => unit.frameIds.map((id) => ({ id, name }))),
  );
  library.write(() => {
    for (const { name, units } of dealt) {
      for (const { subjectId } of units)
        if (subjectId) putMark(library, 'subject', subjectId, { kind: 'split', value: name });
    }
  });
  loose.sort((a, b) => a.id - b.id);
  await library.writeEach(loose, ({ id, name }) =>
    putMark(library, 'frame', id, { kind: 'split', value: name }),
  );
  return {
    splits: dealt.map(({ name, units }) => ({
      name,
      subjects: units.filter((unit) => unit.subjectId).length,
      frames: units.reduce((sum, unit) => sum + unit.frameIds.length, 0),
    })),
    withoutSubject: loose.length,
  };
}
