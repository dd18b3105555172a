import { Command } from 'commander';
import type { FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { backUpIfDue } from '../features/backup/backups.ts';
import { explainSqliteError } from '../store/connection.ts';
import { Library } from '../store/library.ts';
import { defaultLibraryDir } from '../store/paths.ts';
import { absolute, integer } from './arguments.ts';
import { addFilterOptions, filterFromOptions, filtersGiven, type FilterOptions } from './filter-options.ts';
import { print, type CommandOutput } from './output.ts';

export interface CommonOptions {
  library: string;
  json?: boolean;
}

interface CommandContext<Options> {
  library: Library;
  options: Options & FilterOptions & CommonOptions;
  /** The frames that the datasets and the filter options name. */
  filter: (datasets: string[]) => FrameFilter;
  /** The same for a command that changes frames. It refuses an empty choice, which would reach the whole library. */
  target: (datasets: string[]) => FrameFilter;
}

/** A command that works on one library, and can print its result as JSON. */
export class LibraryCommand extends Command {
  /** Adds the options that choose frames. */
  filters(): this {
    addFilterOptions(this);
    return this;
  }

  paged(limit = 50): this {
    this.option('--limit <n>', 'List this many, up to 1000.', integer, limit);
    return this.option('--offset <n>', 'Skip this many first.', integer, 0);
  }

  /** Sets the action, which opens the library, prints what `work` returns, and closes the library. */
  run<Options = object, Args extends unknown[] = []>(
    work: (context: CommandContext<Options>, ...args: Args) => CommandOutput | Promise<CommandOutput>,
    { create = false } = {},
  ): this {
    return this.action(() => {
      const options = this.opts() as CommandContext<Options>['options'];
      return withLibrary(options.library, { create }, async (library) => {
        const filter = (datasets: string[]): FrameFilter => filterFromOptions(library, datasets, options);
        const target = (datasets: string[]): FrameFilter => {
          if (datasets.length > 0 || filtersGiven(options).length > 0) return filter(datasets);
          throw new InputError('Name a dataset, or choose frames with options such as --subject.');
        };
        print(options, await work({ library, options, filter, target }, ...(this.processedArgs as Args)));
      });
    });
  }
}

/** `usage` is the command's name and arguments. A command called `list` is its parent's default. */
export function libraryCommand(parent: Command, usage: string): LibraryCommand {
  const [name, ...args] = usage.split(' ');
  const command = new LibraryCommand(name).copyInheritedSettings(parent);
  for (const arg of args) command.argument(arg);
  parent.addCommand(command, { isDefault: name === 'list' });
  return command
    .option('--library <dir>', 'Use this library folder.', absolute, defaultLibraryDir())
    .option('--json', 'Print the result as JSON.');
}

/** Opens a library for `work`. If that succeeds, the library is backed up when a backup is due. */
export async function withLibrary(
  dir: string,
  { create }: { create: boolean },
  work: (library: Library) => Promise<void>,
): Promise<void> {
  using library = new Library(dir, { create });
  try {
    await work(library);
    await backUpIfDue(library);
  } catch (error) {
    throw explainSqliteError(error, library.db.name);
  }
}

export function requireYes(options: { yes?: boolean }, consequence: string): void {
  if (!options.yes) throw new InputError(`This ${consequence}. Add --yes to go ahead.`);
}
