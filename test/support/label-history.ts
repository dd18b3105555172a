import { labelHistory as page } from '../../src/main/store/labels.ts';
import type { Library } from '../../src/main/store/library.ts';

/** All of a frame's versions, newest first. */
export function labelHistory(library: Library, frameId: number) {
  return page(library, frameId, { offset: 0, limit: 1e6 }).versions;
}
