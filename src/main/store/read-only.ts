import { readOnlyMessage } from '../../files/library-files.ts';
import type { Connection } from './connection.ts';

/** Listing, comparing and exporting write to these tables, none of which holds a person's work. */
const DERIVED =
  /^(sqlite_.*|stale_.*|refit.*|jobs|frame_columns|run_scores|subject_scopes|picture_keys|seen_copies|seen_data)$/;
/** In these tables only some columns are a person's work. The rest count changes, or say what a frame's file is like now. */
const WORK_COLUMNS: Record<string, string> = { frames: 'subject_id, label_id', library: 'learning' };

/** A change to the copy of a read-only library would be lost silently, so temporary triggers make each one fail. */
export function refuseChanges(library: Connection, dir: string): void {
  const refusal = library.value<string>('SELECT quote(?)', readOnlyMessage(dir));
  const tables = library.values<string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`);
  for (const table of tables.filter((name) => !DERIVED.test(name))) {
    const update = table in WORK_COLUMNS ? `UPDATE OF ${WORK_COLUMNS[table]}` : 'UPDATE';
    for (const [index, event] of ['INSERT', update, 'DELETE'].entries())
      library.db.exec(
        `CREATE TEMP TRIGGER "refuse_${table}_${index}" BEFORE ${event} ON main."${table}"
         BEGIN SELECT RAISE(ABORT, ${refusal}); END`,
      );
  }
}
