import type { Command } from 'commander';
import type { FrameSource } from '../../contracts/job.ts';
import type { FrameFilter } from '../../contracts/library.ts';
import type { Frame } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { plural } from '../../core/wording.ts';
import { modelSource } from '../features/models/models.ts';
import { termsOf } from '../features/personalise/adapt.ts';
import { changedSinceLabelling } from '../features/sources/sources.ts';
import { datasetNames } from '../features/track/runs.ts';
import { jobFrames, requireFrames } from '../store/frames.ts';
import { Library } from '../store/library.ts';
import { absolute, scanOptionsOf } from './arguments.ts';
import { addFilterOptions, filterFromOptions, refuseFilters, type FilterOptions } from './filter-options.ts';
import { closeLibrary } from './library-command.ts';
import { withProgress } from './progress.ts';

export interface SelectionOptions extends FilterOptions, ScanOptions {
  library?: string;
}

/** For a command whose inputs are paths or, with `--library`, the names of datasets. */
export function addSelectionOptions(command: Command): Command {
  return addFilterOptions(
    command.option('--library <dir>', 'Take the datasets and the models from this library.', absolute),
  );
}

export interface OpenSelection {
  source: FrameSource;
  input?: Iterable<Frame[]>;
  /** What a job takes as `model`, given a path, a bundled model's name or a library model's. */
  model: (name: string) => string;
  /** The terms for the card of a model that learns from it: the user's own, then each dataset's. */
  terms: (own?: string) => string | undefined;
  /** Set with `--library`. */
  within?: { library: Library; filter: FrameFilter };
  close: () => Promise<void>;
}

/** The frames that a command's inputs and options name. `narrow` applies to a library's frames only. */
export async function openSelection(
  inputs: string[],
  options: SelectionOptions,
  narrow: FrameFilter = {},
): Promise<OpenSelection> {
  if (options.library === undefined) {
    refuseFilters(options);
    const source: FrameSource = {
      kind: 'paths',
      paths: inputs.map(absolute),
      options: scanOptionsOf(options),
    };
    return { source, model: (name) => name, terms: (own) => own, close: async () => {} };
  }
  const library = new Library(options.library, { create: false });
  try {
    const filter = { ...filterFromOptions(library, inputs, options), ...narrow };
    if (filter.labelled) {
      const changed = await withProgress((watch) => changedSinceLabelling(library, filter, watch));
      if (changed.length > 0)
        console.error(
          `Left out ${plural(changed.length, 'file')} changed since labelling; "--only changed" lists them.`,
        );
    }
    return {
      ...jobFrames(library, requireFrames(library, filter)),
      model: (name) => modelSource(library, name),
      terms: (own) => termsOf(library, datasetNames(library, filter), own),
      within: { library, filter },
      close: () => closeLibrary(library),
    };
  } catch (error) {
    library.close();
    throw error;
  }
}
