import { mergeSeen, type SeenData } from '../../../core/seen/seen-data.ts';
import type { Library } from '../../store/library.ts';
import { readKeys } from './picture-keys.ts';
import { seenSources } from '../../store/seen-frames.ts';

/**
 * What a model's file should say that it has seen, where the library knows more than the file: files in format 1
 * list no training picture and no teacher.
 */
export async function completedRecord(library: Library, modelId: number | null): Promise<SeenData[]> {
  const unrecorded = seenSources(library, [modelId]).flatMap((source) =>
    source.unrecorded ? source.frameIds : [],
  );
  await readKeys(library, unrecorded, {});
  const sources = seenSources(library, [modelId]).filter(
    ({ step, teacher }) => step === 'training' || teacher,
  );
  return mergeSeen(sources.map(({ frameIds: _frameIds, unrecorded: _unrecorded, ...data }) => data));
}
