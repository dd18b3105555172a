/** What the commands on marks, splits, sources, schemes and conflicts need of a library. */
export { markFrames, markSubjects } from '../../store/marks.ts';
export { convertLabels } from '../schemes/scheme-labels.ts';
export { listSchemes, resolveSchemeConflict } from '../schemes/schemes.ts';
export { changedSinceLabelling, recoverMissing } from '../sources/sources.ts';
export { readAndSplit, withSplitNotes } from './splits.ts';
export { assignFrames } from '../../store/subjects.ts';
export { listConflicts, resolveConflict } from '../merge/conflicts.ts';
export { labelHistory } from '../../store/label-history.ts';
