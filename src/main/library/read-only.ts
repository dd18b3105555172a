import { readOnlyMessage } from '../../files/library-files.ts';
import type { Library } from './library.ts';

/** What listing, comparing and exporting write as they go. None of it is anybody's work. */
const DERIVED = /^(sqlite_.*|stale_.*|library|jobs|frame_columns|run_scores|refits)$/;

/** A change to the copy of a read-only library would be lost without a word, so each fails instead. */
export function refuseChanges(library: Library): void {
  const refusal = library.value<string>('SELECT quote(?)', readOnlyMessage(library.dir));
  const tables = library.values<string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`);
  for (const table of tables.filter((name) => !DERIVED.test(name))) {
    // A frame's other columns say what its file is like now.
    const update = table === 'frames' ? 'UPDATE OF subject_id, label_id' : 'UPDATE';
    for (const [index, event] of ['INSERT', update, 'DELETE'].entries())
      library.db.exec(
        `CREATE TEMP TRIGGER "refuse_${table}_${index}" BEFORE ${event} ON main."${table}"
         BEGIN SELECT RAISE(ABORT, ${refusal}); END`,
      );
  }
}
