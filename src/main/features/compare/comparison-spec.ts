import { setImmediate } from 'node:timers/promises';
import type { ComparedSources } from '../../../contracts/comparison.ts';
import { FaceScorer } from '../../../core/metrics/face-scorer.ts';
import { runKind, type RunKind } from '../../../core/metrics/scores.ts';
import type { Library } from '../../store/library.ts';
import { runFaces } from '../../store/run-scores.ts';
import { landmarksIn } from '../../store/stored-faces.ts';
import { runById, type Run } from '../track/runs.ts';
import { LANES_VERSION, scoredPeople } from './scored-people.ts';

/** What is scored: a run, or a person's labels. */
export interface PredictionSource {
  name: string;
  /** A person's labels have the kind `person`. */
  kind: RunKind;
  run: Run | null;
}

/**
 * A frame that all sources have. Versions and finished runs never change, so equal entries score alike.
 * `reference` is a label version: null if there is none, and 0 if its picture has changed since. `own` is a
 * person's version, and `lanes` stands for the edits of its video's lanes.
 */
export type FrameEntry = [
  frameId: number,
  subjectId: number | null,
  sequence: string | null,
  adaptedOn: number,
  reference: number | null,
  own?: number | null,
  lanes?: string | null,
];

/** Who is compared with what, whether runs or people. */
export interface ComparisonSpec {
  referenceName: string;
  sources: PredictionSource[];
  /** The entries of some frames as JSON, which is quick to compare with an earlier answer. */
  entries(frameIds: readonly number[]): string;
  /** How many of some frames only some of the sources have. */
  notShared(frameIds: readonly number[]): number;
  /** Each source's scheme. `first` is the first entry that can be scored. */
  schemes(first: FrameEntry): string[];
  /** Whether the label can have been made from a source's prediction. */
  mayHaveLabelled(source: number, entry: FrameEntry): boolean;
  /** The reference's stored faces, then each source's. */
  faces(entry: FrameEntry): (Buffer | undefined)[];
}

function versionFaces(library: Library, labelId: number | null | undefined): Buffer | undefined {
  return library.value('SELECT faces FROM labels WHERE id = ?', labelId ?? null);
}

function runsSpec(library: Library, runIds: readonly number[]): ComparisonSpec {
  const runs = runIds.map((id) => runById(library, id));
  const scoredIn = scoredPeople(library, runs);
  const joins = runs.map(
    (_, i) => `CROSS JOIN run_frames r${i} ON r${i}.run_id = ? AND r${i}.frame_id = value`,
  );
  const adapted = runs.map((_, i) => `r${i}.adapted_on`).join(' OR ');
  const sql = `SELECT json_group_array(json_array(
      frames.id, subject_id, sequence, ${adapted}, iif(labelled, iif(changed, 0, label_id), NULL), NULL, ${LANES_VERSION}) ORDER BY key)
    FROM json_each(?) ${joins.join(' ')} CROSS JOIN frames ON frames.id = value`;
  const partly = `SELECT count(*) FROM json_each(?) WHERE (
    SELECT count(*) FROM run_frames WHERE frame_id = value AND run_id IN (${runs.map(() => '?').join()})
  ) BETWEEN 1 AND ${runs.length - 1}`;
  return {
    referenceName: 'Label',
    sources: runs.map((run) => ({
      name: runs.some((other) => other !== run && other.name === run.name)
        ? `${run.name} (run ${run.id})`
        : run.name,
      kind: runKind(run),
      run,
    })),
    entries: (frameIds) => library.value<string>(sql, JSON.stringify(frameIds), ...runIds)!,
    notShared: (frameIds) =>
      runs.length < 2 ? 0 : library.value(partly, JSON.stringify(frameIds), ...runIds)!,
    schemes: () => runs.map((run) => run.scheme),
    // Labels and results that were both imported may rightly be the same files.
    mayHaveLabelled: (source, [, , , , reference]) =>
      !runs[source]!.recipe.importedFrom ||
      library.value<string>('SELECT kind FROM labels WHERE id = ?', reference) !== 'imported',
    faces: ([frameId, , , , reference, , lanes]) => [
      lanes ? scoredIn(frameId, versionFaces(library, reference)) : versionFaces(library, reference),
      ...runIds.map((runId) => runFaces(library, runId, frameId)),
    ],
  };
}

/** The version repeats a colleague's points, as approving them or taking them in a conflict does. */
const IS_COPY = `EXISTS (
  SELECT 1 FROM labels other WHERE other.frame_id = mine.frame_id AND other.uid IS NOT NULL
    AND other.author != mine.author AND other.faces = mine.faces
    AND (other.created_at, other.id) < (mine.created_at, mine.id))`;

/** SQL for an author's latest version of a frame, their own before a copy; null if there is none, or they undid it. */
function latestVersion(frameId: string, author: string): string {
  return `(SELECT iif(kind IN ('corrected', 'approved') AND NOT (action = 'undo' AND ${IS_COPY}), mine.id, NULL)
    FROM labels mine WHERE mine.frame_id = ${frameId} AND mine.author = ${author} AND uid IS NOT NULL
    ORDER BY action != 'undo' AND ${IS_COPY}, created_at DESC, mine.id DESC LIMIT 1)`;
}

function authorsSpec(library: Library, authors: readonly [string, string]): ComparisonSpec {
  const version = latestVersion('frames.id', '?');
  const sql = `WITH versions AS MATERIALIZED (
      SELECT key, frames.id, subject_id, sequence, changed, ${version} AS reference, ${version} AS own
      FROM json_each(?) CROSS JOIN frames ON frames.id = value)
    SELECT json_group_array(json_array(id, subject_id, sequence, 0, iif(changed, 0, reference), own) ORDER BY key)
    FROM versions WHERE reference AND own`;
  return {
    referenceName: authors[0],
    sources: [{ name: authors[1], kind: 'person', run: null }],
    entries: (frameIds) => library.value<string>(sql, ...authors, JSON.stringify(frameIds))!,
    notShared: () => 0,
    mayHaveLabelled: () => false,
    schemes: ([, , , , reference]) =>
      landmarksIn(versionFaces(library, reference))
        .slice(0, 1)
        .map(({ scheme }) => scheme),
    faces: ([, , , , reference, own]) => [reference, own].map((id) => versionFaces(library, id)),
  };
}

export function comparisonSpec(library: Library, { runIds, authors }: ComparedSources): ComparisonSpec {
  return authors ? authorsSpec(library, authors) : runsSpec(library, runIds);
}

/** Two people are scored on the points that either moved, since those of a shared start cannot differ. */
export function scorerOf({ sources }: ComparisonSpec, schemeIds: readonly string[]): FaceScorer {
  return new FaceScorer(schemeIds, sources[0]!.kind === 'person');
}

const VERSIONS_AT_ONCE = 2000;

/** Who has labelled frames here or in a merged library, and how many; the busiest first. */
export async function listAuthors(library: Library): Promise<{ author: string; frames: number }[]> {
  const counts = new Map<string, number>();
  for (let after = 0; ; await setImmediate()) {
    const last = library.value<number | null>(
      `SELECT max(frame_id) FROM (
         SELECT frame_id FROM labels WHERE uid IS NOT NULL AND frame_id > ? ORDER BY frame_id LIMIT ?)`,
      [after, VERSIONS_AT_ONCE],
    );
    if (!last) break;
    const rows = library.tuples<[string, number]>(
      `SELECT author, count(*) FROM labels made WHERE frame_id > ? AND frame_id <= ? AND uid IS NOT NULL
         AND id = ${latestVersion('made.frame_id', 'made.author')} GROUP BY author`,
      [after, last],
    );
    for (const [author, frames] of rows) counts.set(author, (counts.get(author) ?? 0) + frames);
    after = last;
  }
  return Array.from(counts, ([author, frames]) => ({ author, frames })).sort((a, b) => b.frames - a.frames);
}
