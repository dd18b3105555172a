import { basename } from 'node:path';
import { libraryFilesIn, removeLibraryFile } from '../../../files/library-files.ts';
import { namesIn } from '../../../files/paths.ts';
import { liveJobs } from '../../jobs/lease.ts';
import type { Library } from '../../store/library.ts';
import { modelsDir } from '../../store/paths.ts';
import { modelFilesIn } from '../backup/backups.ts';

/**
 * A base model has a file of its own for as long as a personal model's difference needs it, even if the model is
 * removed.
 */
export function removeUnusedBases(library: Library): void {
  // A model that is being made is not listed yet.
  if (liveJobs(library).length > 0) return;
  const folder = modelsDir(library.dir);
  const own = libraryFilesIn(library.dir, folder, 'model');
  // The lab's own models in this folder may need any base there, as those of `personalise-all --out` do.
  if (namesIn(folder).filter((name) => name.endsWith('.model')).length > own.length) return;
  const needed = new Set(modelFilesIn(library));
  for (const path of own)
    if (basename(path).startsWith('base-') && !needed.has(basename(path)))
      removeLibraryFile(library.dir, path);
}
