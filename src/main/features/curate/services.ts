/** What the commands on marks, splits, sources, schemes and conflicts need of a library. */
export { markFrames, markSubjects } from '../../library/marks.ts';
export { convertLabels } from '../../library/scheme-labels.ts';
export { listSchemes } from '../../library/schemes.ts';
export { changedSinceLabelling, recoverMissing } from '../../library/sources.ts';
export { splitSubjects } from '../../library/splits.ts';
export { listConflicts, resolveConflict } from '../../library/upkeep/conflicts.ts';
export { labelHistory } from './label-history.ts';
