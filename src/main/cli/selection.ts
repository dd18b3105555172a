import type { Command } from 'commander';
import type { FrameSource } from '../../contracts/job.ts';
import { frameStatuses, type FrameFilter, type FrameStatus } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { modelSource } from '../features/models/models.ts';
import { termsOf } from '../features/personalise/adapt.ts';
import { changedSinceLabelling } from '../features/sources/sources.ts';
import { datasetNames } from '../features/track/runs.ts';
import { jobFrames, requireFrames } from '../store/frames.ts';
import { Library } from '../store/library.ts';
import { absolute, choice, collecting, integer, pair, scanOptionsOf } from './arguments.ts';
import { filterFromOptions } from './filter-options.ts';
import { closeLibrary } from './library-command.ts';
import { plural } from './output.ts';
import { withProgress } from './progress.ts';

export interface FilterOptions {
  subject?: string[];
  split?: string[];
  tag?: string[];
  group?: [string, string][];
  sequence?: string[];
  status?: FrameStatus[];
  where?: [string, string][];
  pose?: [string, string][];
  search?: string;
  frame?: number[];
  only?: ('labelled' | 'changed' | 'missing' | 'broken' | 'excluded')[];
  withExcluded?: boolean;
  filter?: string;
}

export interface SelectionOptions extends FilterOptions, ScanOptions {
  library?: string;
}

const texts = collecting(String);
const flags = ['labelled', 'changed', 'missing', 'broken', 'excluded'];
const filterOptions: Record<
  keyof FilterOptions,
  [string, string, ((text: string, earlier: never) => unknown)?]
> = {
  subject: ['--subject <name>', 'this subject; repeat for several', texts],
  split: ['--split <name>', 'this split; repeat for several', texts],
  tag: ['--tag <name>', 'frames with this tag; repeat to ask for all of several', texts],
  group: ['--group <name=value>', 'this group, as in glasses=yes', collecting(pair)],
  sequence: ['--sequence <name>', 'this sequence', texts],
  status: ['--status <status>', frameStatuses.join(', '), collecting(choice(frameStatuses))],
  where: ['--where <key=value>', 'this metadata, as in camera=051 or yaw=-15..15', collecting(pair)],
  pose: [
    '--pose <key=value>',
    'this estimated pose, as in yaw=-15..15, class=left or method=aam',
    collecting(pair),
  ],
  search: ['--search <text>', 'frames whose name holds this text'],
  frame: ['--frame <id>', 'this frame, by the id that "lineament frames" shows', collecting(integer)],
  only: ['--only <flag>', flags.join(', '), collecting(choice(flags))],
  withExcluded: ['--with-excluded', 'excluded frames too'],
  filter: ['--filter <name>', 'start from this saved filter'],
};

export function addFilterOptions(command: Command): Command {
  for (const [flag, description, parse] of Object.values(filterOptions)) {
    const option = command.createOption(flag, description).helpGroup('Choosing frames of a library:');
    command.addOption(
      parse ? option.argParser(parse as (text: string, earlier: unknown) => unknown) : option,
    );
  }
  return command;
}

export function filtersGiven(options: FilterOptions): (keyof FilterOptions)[] {
  return (Object.keys(filterOptions) as (keyof FilterOptions)[]).filter((key) => options[key] !== undefined);
}

/** For a command whose inputs are paths or, with `--library`, the names of datasets. */
export function addSelectionOptions(command: Command): Command {
  return addFilterOptions(
    command.option('--library <dir>', 'take datasets and models from this library', absolute),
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
    const [filter] = filtersGiven(options);
    if (filter)
      throw new InputError(
        `${filterOptions[filter][0].split(' ')[0]} chooses frames of a library, so it needs --library.`,
      );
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
