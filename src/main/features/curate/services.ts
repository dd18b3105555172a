/** What the commands on marks, splits, sources, schemes and conflicts need of a library. */
export { markFrames, markSubjects } from '../../library/marks.ts';
export { convertLabels } from '../../library/scheme-labels.ts';
export { listSchemes, resolveSchemeConflict } from '../../library/schemes.ts';
export { changedSinceLabelling, recoverMissing } from '../../library/sources.ts';
export { readAndSplit, withSplitNotes } from '../../library/splits.ts';
export { assignFrames } from '../../library/subjects.ts';
export { listConflicts, resolveConflict } from '../../library/upkeep/conflicts.ts';
export { labelHistory } from './label-history.ts';
