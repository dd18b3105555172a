import { libraryTables } from './1-library.ts';
import { refitsSuspectsAndPoses } from './2-refits-suspects-poses.ts';
import { curationChanges } from './3c-curation.ts';
import { personalisationChanges } from './3b-personalisation.ts';
import { seenDataChanges } from './3a-seen-data.ts';

/** "LNMT", in the database's header. */
export const APPLICATION_ID = 0x4c4e4d54;

/**
 * Each takes a library to the version that its files are numbered with. A released one never changes: append another.
 * AUTOINCREMENT keeps ids from being reused. Times are milliseconds since 1970.
 */
export const migrations: readonly string[] = [
  libraryTables,
  refitsSuspectsAndPoses,
  seenDataChanges + personalisationChanges + curationChanges,
];
