import type { FrameFilter, SplitRequest } from '../../../contracts/library.ts';
import { requireFrames, eachFrameRow, framesWhere } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { selectDatasetIds, selectIds, Selection } from '../../store/selection.ts';
import { groupCopies } from '../duplicates/copies.ts';
import { DisjointSets } from '../duplicates/disjoint-sets.ts';

/** The Hamming distance in bits. A missed copy leaks training data into a test, so the search is as wide as it can be. */
const COPY_DISTANCE = 7;

/** Frames that must stay in one split: a subject's, or else a sequence's, or else a file's. */
export interface SplitUnit {
  subjectId: number | null;
  /** Whether the selection has any of its frames. */
  chosen: boolean;
  /** All its frames, by their split. Those that are still to be assigned are under null. */
  frames: Map<string | null, number[]>;
}

/** The datasets that hold frames of the selection or of its subjects, or that have a split. */
export function splitScope(library: Library, filter: FrameFilter): number[] {
  requireFrames(library, filter);
  return library.read(() => {
    const selection = new Selection(library, filter);
    const subjectIds = [
      ...selection.tally<number>('subject').keys(),
      ...library.values(`SELECT subject_id FROM subject_marks WHERE key = 'split'`),
    ];
    const datasetIds = [
      ...selection.countByDataset().keys(),
      ...selectDatasetIds(library, { subjectIds, excluded: 'show' }),
      ...library.values(`SELECT DISTINCT dataset_id FROM frame_columns WHERE name = 'split'`),
    ];
    return [...new Set(datasetIds)];
  });
}

/** A key is made of names, so that one seed gives one split in every library that holds the same data. */
const UNITS = {
  columns: `frames.id, frames.subject_id, coalesce(
      'subject ' || subjects.name || char(0) || coalesce(datasets.name, frames.subject_id),
      'sequence ' || sequence || char(0) || datasets.name, 'file ' || frames.name || char(0) || datasets.name),
    iif(frames.subject_id,
      (SELECT value FROM subject_marks WHERE subject_id = frames.subject_id AND key = 'split'),
      (SELECT value FROM frame_marks WHERE frame_id = frames.id AND key = 'split'))`,
  rest: `LEFT JOIN subjects ON subjects.id = frames.subject_id
    LEFT JOIN datasets ON datasets.id = iif(frames.subject_id, subjects.dataset_id, frames.dataset_id)`,
};

/**
 * SQL for whether a frame forces its copies into one split. Different people's recordings can share a blank picture,
 * and often begin and end alike, so among a video's unlabelled frames only the middle one does.
 */
const BINDING = `labelled OR NOT EXISTS (SELECT 1 FROM frame_miniatures WHERE frame_id = frames.id AND cells IS NULL)
  AND (video_frame < 0 OR video_frame = (SELECT max(video_frame) / 2 FROM frames AS sibling
    WHERE sibling.dataset_id = frames.dataset_id AND sibling.name = frames.name))`;

/** The groups of copies that must stay in one split. An excluded frame belongs to no group. */
async function bindingCopies(library: Library, ids: readonly number[]): Promise<number[][]> {
  const excluded = new Set(library.values(`SELECT frame_id FROM frame_marks WHERE key = 'excluded'`));
  const copies = await groupCopies(
    library,
    ids.filter((id) => !excluded.has(id)),
    { distance: COPY_DISTANCE },
  );
  const binding = new Set(await framesWhere(library, copies.flat(), BINDING));
  return copies.filter((group) => group.some((id) => binding.has(id)));
}

export interface UnitGroups {
  /** The selection's units, each with all those that it shares a picture with, in the order of their keys. */
  groups: SplitUnit[][];
  /** How many frames the selection has. */
  chosen: number;
  /** The frames that are not excluded, and those of the selection. */
  inUse: Set<number>;
}

export async function unitGroups(
  library: Library,
  { filter, again }: Pick<SplitRequest, 'filter'> & { again?: boolean },
): Promise<UnitGroups> {
  const datasetIds = splitScope(library, filter);
  const ids = selectIds(library, { datasetIds, excluded: 'show' });
  const chosen = new Set(selectIds(library, filter));
  const byKey = new Map<string, SplitUnit>();
  const unitOf = new Map<number, SplitUnit>();
  await eachFrameRow<[number, number | null, string, string | null]>(
    library,
    ids,
    UNITS,
    (_, id, subjectId, key, split) => {
      if (!byKey.has(key)) byKey.set(key, { subjectId, chosen: false, frames: new Map() });
      const unit = byKey.get(key)!;
      unit.chosen ||= chosen.has(id);
      if (!unit.frames.has(split)) unit.frames.set(split, []);
      unit.frames.get(split)!.push(id);
      unitOf.set(id, unit);
    },
  );
  const units = [...byKey.keys()].sort().map((key) => byKey.get(key)!);
  for (const unit of units)
    if (again && unit.chosen) unit.frames = new Map([[null, [...unit.frames.values()].flat()]]);

  const places = new Map(units.map((unit, place) => [unit, place]));
  const sets = new DisjointSets(units.length);
  for (const copies of await bindingCopies(library, [...unitOf.keys()])) {
    const [first, ...others] = copies.map((id) => places.get(unitOf.get(id)!)!);
    for (const other of others) sets.join(first!, other);
  }
  const groups = [...Map.groupBy(units, (_, place) => sets.find(place)).values()];
  return {
    groups: groups.filter((group) => group.some((unit) => unit.chosen)),
    chosen: chosen.size,
    inUse: chosen.union(new Set(selectIds(library, { datasetIds }))),
  };
}
