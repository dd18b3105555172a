import { libraryTables } from './migrations/1-library.ts';
import { refitsSuspectsAndPoses } from './migrations/2-refits-suspects-poses.ts';
import { curationChanges } from './migrations/3-curation.ts';
import { personalisationChanges } from './migrations/3-personalisation.ts';
import { seenDataChanges } from './migrations/3-seen-data.ts';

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
