import { globSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { SynthesisResult } from '../../../contracts/synthesis.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { findDataset } from '../../store/datasets.ts';
import type { Library } from '../../store/library.ts';
import { renderedDir } from '../../store/paths.ts';
import { importDataset } from '../import/import.ts';

export interface SynthesisReport extends SynthesisResult, SkippedReport {
  datasetId: number;
  name: string;
  folder: string;
}

/** Renders meshes at many angles, and imports the pictures as a new dataset. */
export async function synthesiseDataset(
  library: Library,
  { path, name, out, options, terms }: TaskRequest<'synthesise'>,
  context: TaskContext,
): Promise<SynthesisReport> {
  // The folder is named after the job, since a dataset's name may be invalid as a folder's, or be used by another
  // library.
  const own = `${context.jobId}-${library.value('SELECT created_at FROM jobs WHERE id = ?', context.jobId)}`;
  const folder = resolve(out ?? join(renderedDir(library.dir), own));
  const known = findDataset(library, name);
  // A job that was stopped before its import ended renders the same pictures again.
  const overwrite = known ? known.root === folder && !known.imported_at : !out;
  if (known && !overwrite)
    throw new InputError(`There is already a dataset named "${name}". Choose another name.`);
  if (!overwrite && globSync('*', { cwd: folder }).length > 0)
    throw new InputError(
      `${folder} is not empty, and all that it holds would be imported. Choose a new folder.`,
    );
  const result = await runJob('synthesise', { path, out: folder, overwrite, options }, context);
  const { datasetId } = await importDataset(library, { path: folder, name, options: {}, terms }, context);
  return { ...result, ...skippedReport(result.skipped), datasetId, name, folder };
}
