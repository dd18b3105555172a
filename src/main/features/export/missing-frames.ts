import { resolve } from 'node:path';
import type { FrameFilter } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { count, counted } from '../../../core/wording.ts';
import type { TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { optionsOf, type DatasetRow } from '../../store/datasets.ts';
import type { Library } from '../../store/library.ts';
import { countFrames, selectDatasetIds } from '../../store/selection.ts';
import type { Run } from '../track/runs.ts';

/** Says how many of the selected frames a run has no result for. */
export function untrackedFrameNotes(
  run: Run,
  tracked: ReadonlySet<number>,
  selected: readonly number[],
): string[] {
  const lacking = selected.filter((id) => !tracked.has(id)).length;
  if (lacking === 0 && run.complete) return [];
  const share = lacking > 0 ? `no result for ${count(lacking)} of` : 'a result for each of';
  const state = run.complete ? '' : ' is unfinished. It';
  return [
    `Run ${run.id} (${run.name})${state} has ${share} the ${counted(selected.length, 'selected frame')}.`,
  ];
}

/** An import does not know its total until it ends, so the folder is counted again. Undefined if it cannot be read. */
async function framesInSource(dataset: DatasetRow, context: TaskContext): Promise<number | undefined> {
  let frames = 0;
  try {
    await runJob(
      'scan',
      { path: resolve(dataset.root, dataset.source), options: optionsOf(dataset) },
      { ...context, onRows: (rows) => void (frames += rows.filter((row) => 'frame' in row).length) },
    );
    return frames;
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Says, of each selected dataset whose import did not end, how many frames the library lacks. */
export async function unfinishedImportNotes(
  library: Library,
  filter: FrameFilter,
  context: TaskContext,
): Promise<string[]> {
  const selected = selectDatasetIds(library, filter);
  const unfinished = library
    .rows<DatasetRow>('SELECT * FROM datasets WHERE imported_at IS NULL')
    .filter(({ id }) => selected.includes(id));
  const notes: string[] = [];
  for (const dataset of unfinished) {
    const stored = countFrames(library, { datasetIds: [dataset.id], excluded: 'show' });
    const total = await framesInSource(dataset, context);
    const amount =
      total === undefined
        ? `The library has ${counted(stored, 'frame')} of it, and its folder cannot be read to count the rest.`
        : `The library lacks ${count(Math.max(0, total - stored))} of its ${counted(total, 'frame')}.`;
    notes.push(`The import of "${dataset.name}" is unfinished. ${amount} Import it again to finish.`);
  }
  return notes;
}
