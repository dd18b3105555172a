import { basename, join } from 'node:path';
import {
  copyLibraryFile,
  libraryFilesIn,
  libraryStaging,
  moveLibraryFile,
} from '../../../files/library-files.ts';
import { Connection, DamagedLibrary, explainSqliteError, openReadOnly } from '../../store/connection.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { Library } from '../../store/library.ts';
import { backupsDir, databaseFile } from '../../store/paths.ts';
import { listBackups } from '../backup/backups.ts';
import type { OwnCopyFinder } from './own-copies.ts';
import { among, findPerson, idsOf, type Person } from './person.ts';

export interface BackupSurvey {
  holding: { name: string; person: Person }[];
  /** Damaged backups, and damaged databases that a restore set aside. They may hold anyone. */
  damaged: string[];
  /** Those that cannot be opened for another reason, such as a newer Lineament's. */
  closed: string[];
}

/** Looks for a person in every backup. A frame that the library has since given to somebody else is not theirs. */
export async function surveyBackups(
  library: Library,
  person: Person,
  copies: OwnCopyFinder,
): Promise<BackupSurvey> {
  const ids = idsOf(person);
  const theirs = new Set(ids.frameIds);
  const spared = (id: number): boolean =>
    !theirs.has(id) && library.value('SELECT 1 FROM frames WHERE id = ?', id) !== undefined;
  const folder = backupsDir(library.dir);
  const damaged = libraryFilesIn(library.dir, folder, 'backup')
    .map((path) => basename(path))
    .filter((name) => name.endsWith('_damaged'));
  const survey: BackupSurvey = { holding: [], damaged, closed: [] };
  for (const { name } of listBackups(library.dir).reverse()) {
    await yieldToEventLoop();
    try {
      using backup = new Connection(openReadOnly(join(folder, name)));
      const found = findPerson(backup, ids, spared);
      copies.add(backup, found);
      const listed = backup.value(
        `SELECT 1 FROM subjects WHERE NOT removed AND id ${among('?')}`,
        JSON.stringify(found.subjectIds),
      );
      if (listed || found.frames.length > 0) survey.holding.push({ name, person: found });
    } catch (error) {
      survey[explainSqliteError(error, name) instanceof DamagedLibrary ? 'damaged' : 'closed'].push(name);
    }
  }
  return survey;
}

/** Makes a change in a copy of a backup, which then takes its place. */
export async function rewriteBackup(
  libraryDir: string,
  name: string,
  change: (backup: Library) => Promise<unknown>,
): Promise<void> {
  using staging = libraryStaging(libraryDir);
  const [file, copy] = [join(backupsDir(libraryDir), name), databaseFile(staging.path)];
  await copyLibraryFile(staging.path, file, copy);
  // The copy must be closed before it is moved.
  {
    using backup = new Library(staging.path);
    const { revision } = backup;
    await change(backup);
    // The revision tells whether the library has changed since the backup.
    backup.run('UPDATE library SET revision = ?', revision);
    // A backup is one file, with no log.
    backup.db.pragma('journal_mode = DELETE');
  }
  moveLibraryFile(libraryDir, copy, file);
}
