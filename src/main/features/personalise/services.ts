/** What the `learning` command needs of a library. */
export { keepModel } from './keep.ts';
export { PersonalModelCache } from './personal-model-cache.ts';
export { followedScope, isLearning, listScopes, setLearning, subjectScope } from './scope.ts';
