import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { askBackup, backUp, listBackups } from './upkeep/backups.ts';
import type { Connection } from './database.ts';
import { datasetById } from './datasets.ts';
import { forgetInExperiments } from './experiments.ts';
import type { Library } from './library.ts';
import { backedUpModelsDir, backupsDir, filesIn, modelsDir, removalsDir } from './location.ts';
import { ownCopies } from './own-files.ts';
import { removeThumbnails } from './pictures.ts';
import { removeRun } from './runs.ts';
import { selectIds } from './selection.ts';
import { subjectById } from './subjects.ts';

export interface SubjectRemoval {
  subject: string;
  frames: number;
  personalModels: string[];
  /** Runs of those models, and runs of nobody else. Other runs lose the subject's frames. */
  runs: number;
  /** Generic models that were trained on the subject. They stay. */
  trainedModels: string[];
  /** Backups that still hold the subject's file names, labels and predictions. */
  backups: string[];
}

/** Their labels, marks and predictions go with them. Returns the number of runs that this left empty. */
async function removeFrames(
  library: Library,
  ids: readonly number[],
  before?: (id: number) => void,
): Promise<number> {
  const touched = new Set<number>();
  await removeThumbnails(library, ids);
  await library.writeEach(ids, (id) => {
    for (const runId of library.values('SELECT run_id FROM run_frames WHERE frame_id = ?', id))
      touched.add(runId);
    before?.(id);
    library.run('DELETE FROM frames WHERE id = ?', id);
  });
  await removeThumbnails(library, ids);
  const emptied = 'DELETE FROM runs WHERE frames = 0 AND id IN (SELECT value FROM json_each(?))';
  return library.write(() => library.run(emptied, JSON.stringify([...touched])).changes);
}

/** A later import leaves these frames out. */
function removeForGood(library: Library, ids: readonly number[]): Promise<number> {
  for (const path of ownCopies(library, ids)) rmSync(path, { force: true });
  const remember =
    'INSERT OR IGNORE INTO removed_frames SELECT dataset_id, name, video_frame, entry FROM frames WHERE id = ?';
  return removeFrames(library, ids, (id) => library.run(remember, id));
}

interface Removal {
  subjectIds: number[];
  frameIds: number[];
}

/** For a restored library: removes the subjects that were removed since its backup, or forgets that they were. */
export async function settleRemovals(library: Library, repeat: boolean): Promise<string[]> {
  const folder = removalsDir(library.dir);
  const names: string[] = [];
  for (const file of filesIn(folder).filter((name) => name.endsWith('.json'))) {
    const { subjectIds, frameIds } = JSON.parse(readFileSync(join(folder, file), 'utf8')) as Removal;
    const present = library.values(
      'SELECT id FROM subjects WHERE id IN (SELECT value FROM json_each(?)) AND merged_into IS NULL AND NOT removed',
      JSON.stringify(subjectIds),
    );
    // Some may have been given to the subject after the backup.
    const frames = (): number[] => selectIds(library, { frameIds, excluded: 'show' });
    if (!repeat) {
      if (present.length > 0 || frames().length > 0) rmSync(join(folder, file));
      continue;
    }
    for (const id of present) names.push((await removeSubject(library, id)).subject);
    await removeForGood(library, frames());
  }
  return names;
}

/** Backups that cannot be read, and damaged databases that were set aside, may hold anyone. */
function backupsHolding(library: Library, subjectIds: number[]): string[] {
  const readable = new Set(listBackups(library.dir).map(({ name }) => name));
  const holds = (backup: Connection): number | undefined =>
    backup.value(
      'SELECT EXISTS (SELECT 1 FROM frames WHERE subject_id IN (SELECT value FROM json_each(?)))',
      JSON.stringify(subjectIds),
    );
  return filesIn(backupsDir(library.dir)).filter((name) =>
    readable.has(name)
      ? askBackup(library.dir, name, holds) !== 0
      : name !== basename(backedUpModelsDir(library.dir)),
  );
}

/** Deletes what the library holds of a subject at this moment. */
async function erase(
  library: Library,
  subjectId: number,
  aliases: number[],
): Promise<Omit<SubjectRemoval, 'subject' | 'backups'>> {
  const learntFrom = `SELECT model_id FROM frames JOIN model_frames ON frame_id = frames.id WHERE frames.subject_id = :subjectId`;
  const trainedModels = library.values<string>(
    `SELECT name FROM models WHERE subject_id IS NULL AND file IS NOT NULL AND id IN (${learntFrom})`,
    { subjectId },
  );
  const personal = library.rows<{ id: number; name: string; file: string | null }>(
    `WITH RECURSIVE personal AS (
       SELECT id FROM models WHERE subject_id = :subjectId OR subject_id IS NOT NULL AND id IN (${learntFrom})
       UNION SELECT models.id FROM models JOIN personal ON base_id = personal.id)
     SELECT id, name, file FROM models JOIN personal USING (id)`,
    { subjectId },
  );
  const runIds = personal.flatMap(({ id }) => library.values('SELECT id FROM runs WHERE model_id = ?', id));
  for (const runId of runIds) await removeRun(library, runId);
  for (const folder of [modelsDir(library.dir), backedUpModelsDir(library.dir)]) {
    for (const file of filesIn(folder)) {
      const theirs = aliases.includes(Number.parseInt(file)) || personal.some((model) => model.file === file);
      if (theirs) rmSync(join(folder, file), { force: true });
    }
  }
  library.write(() => personal.forEach(({ id }) => library.run('DELETE FROM models WHERE id = ?', id)));

  const ids = selectIds(library, { subjectIds: [subjectId], excluded: 'show' });
  mkdirSync(removalsDir(library.dir), { recursive: true });
  const record: Removal = { subjectIds: aliases, frameIds: ids };
  await writeFileAtomic(join(removalsDir(library.dir), `${randomUUID()}.json`), JSON.stringify(record));
  const emptied = await removeForGood(library, ids);
  return {
    frames: ids.length,
    personalModels: personal.filter(({ file }) => file).map(({ name }) => name),
    runs: runIds.length + emptied,
    trainedModels,
  };
}

/** Source files are not touched. The subject stays listed until all is gone, so an interrupted removal can be repeated. */
export async function removeSubject(library: Library, subjectId: number): Promise<SubjectRemoval> {
  const subject = subjectById(library, subjectId);
  const aliases = library.values('SELECT id FROM subjects WHERE ? IN (id, merged_into)', subjectId);
  const erased = await erase(library, subjectId, aliases);
  library.write(() => {
    for (const id of aliases) forgetInExperiments(library, id);
    library.run('DELETE FROM subject_marks WHERE subject_id = ?', subjectId);
    library.run('UPDATE subjects SET removed = 1 WHERE ? IN (id, merged_into)', subjectId);
  });
  // A recording, an import or an adaptation may have added more meanwhile. From now on none can.
  const late = await erase(library, subjectId, aliases);
  // Deleted rows are overwritten in the database; this clears them from its log too.
  library.db.pragma('wal_checkpoint(TRUNCATE)');
  return {
    subject: subject.name,
    frames: erased.frames + late.frames,
    personalModels: [...erased.personalModels, ...late.personalModels],
    runs: erased.runs + late.runs,
    trainedModels: erased.trainedModels,
    backups: backupsHolding(library, aliases),
  };
}

/** Models stay. A backup is made first, since the dataset's corrections go with it. */
export async function removeDataset(
  library: Library,
  datasetId: number,
): Promise<{ frames: number; backup: string }> {
  datasetById(library, datasetId);
  const backup = await backUp(library.dir, 'before-removal');
  const ids = selectIds(library, { datasetIds: [datasetId], excluded: 'show' });
  await removeFrames(library, ids);
  library.write(() => library.run('DELETE FROM datasets WHERE id = ?', datasetId));
  return { frames: ids.length, backup };
}
