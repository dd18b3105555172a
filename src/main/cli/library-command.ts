import type { Command } from 'commander';
import type { FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { backUpIfDue } from '../features/backup/backups.ts';
import { explainSqliteError } from '../store/connection.ts';
import { Library } from '../store/library.ts';
import { defaultLibraryDir } from '../store/paths.ts';
import { absolute, integer } from './arguments.ts';
import { addFilterOptions, filterFromOptions, filtersGiven, type FilterOptions } from './filter-options.ts';
import { printable } from './output.ts';

export interface CommonOptions {
  library: string;
  json?: boolean;
}

/** What `--json` prints, and the lines for a person. */
export type CommandOutput = [data: unknown, lines: string[]];

interface CommandContext<Options> {
  library: Library;
  options: Options & FilterOptions & CommonOptions;
  /** The frames that the datasets and the filter options name. */
  filter: (datasets: string[]) => FrameFilter;

  /** The same for a command that changes frames. It refuses an empty choice, which would reach the whole library. */
  target: (datasets: string[]) => FrameFilter;
}

/** `usage` is the command's name and arguments. */
export function libraryCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage, { isDefault: /^list\b/.test(usage) })
    .description(description)
    .option('--library <dir>', 'Use this library folder.', absolute, defaultLibraryDir())
    .option('--json', 'Print the result as JSON.');
}

export function filteredCommand(parent: Command, usage: string, description: string): Command {
  return addFilterOptions(libraryCommand(parent, usage, description));
}

export function paged(command: Command, limit = 50): Command {
  return command
    .option('--limit <n>', 'List this many, up to 1000.', integer, limit)
    .option('--offset <n>', 'Skip this many first.', integer, 0);
}

export function print({ json }: { json?: boolean }, [data, lines]: CommandOutput): void {
  console.log(json ? JSON.stringify(data, null, 2) : lines.map(printable).join('\n'));
}

/** A command's action: opens the library, prints what `work` answers, and closes it. */
export function onLibrary<Options = object, Args extends unknown[] = []>(
  work: (call: CommandContext<Options>, ...args: Args) => CommandOutput | Promise<CommandOutput>,
  { create = false } = {},
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.opts() as CommandContext<Options>['options'];
    const library = new Library(options.library, { create });
    const filter = (datasets: string[]): FrameFilter => filterFromOptions(library, datasets, options);
    const target = (datasets: string[]): FrameFilter => {
      if (datasets.length > 0 || filtersGiven(options).length > 0) return filter(datasets);
      throw new InputError('Name a dataset, or choose frames with options such as --subject.');
    };
    try {
      print(options, await work({ library, options, filter, target }, ...(this.processedArgs as Args)));
    } catch (error) {
      const cause = explainSqliteError(error, library.db.name);
      library.close();
      throw cause;
    }
    await closeLibrary(library);
  };
}

export function requireYes(options: { yes?: boolean }, consequence: string): void {
  if (!options.yes) throw new InputError(`This ${consequence}. Add --yes to go ahead.`);
}

export async function closeLibrary(library: Library): Promise<void> {
  await backUpIfDue(library);
  library.close();
}
