import type { Command } from 'commander';
import { plural } from '../../../core/wording.ts';
import { libraryCommand, type CommonOptions } from '../../cli/library-command.ts';
import { dateTime, print, table } from '../../cli/output.ts';
import { backUp, listBackups, removeBackup } from './backups.ts';
import { restoreBackup } from './restore.ts';

/** Listing, restoring and removing never open the library, which may be damaged. */
export function registerBackupCommands(program: Command): void {
  const backup = program.command('backup').description('List, make, restore and remove backups.');

  libraryCommand(backup, 'list')
    .description('List the backups.')
    .action(async (options: CommonOptions) => {
      const all = listBackups(options.library);
      const rows = all.map(({ name, createdAt, bytes }) => ({
        backup: name,
        made: dateTime(createdAt),
        MB: (bytes / 1e6).toFixed(1),
      }));
      print(options, [all, table(rows, 'No backups.')]);
    });

  libraryCommand(backup, 'create')
    .description('Make a backup now.')
    .run(async ({ library }) => {
      const name = await backUp(library.dir, 'manual');
      return [{ name }, `Made ${name}.`];
    });

  libraryCommand(backup, 'restore [backup]')
    .description(
      'Go back to a backup, by default the newest. The state that it replaces is kept, even if that is damaged.',
    )
    .option('--with-removed', 'Also bring back the subjects who have since been removed with --keep-backups.')
    .action(async (name: string | undefined, options: CommonOptions & { withRemoved?: boolean }) => {
      const report = await restoreBackup(options.library, name, options);
      const removed = report.removedAgain.map(
        (subject) => `Subject ${subject} was removed since, and stays removed.`,
      );
      const restored = `Restored ${report.restored}. What it replaced is in ${report.replaced}.`;
      print(options, [report, restored, removed]);
    });

  libraryCommand(backup, 'remove <backups...>')
    .description('Delete backups.')
    .action(async (names: string[], options: CommonOptions) => {
      for (const name of names) await removeBackup(options.library, name);
      print(options, [{ removed: names }, `Removed ${plural(names.length, 'backup')}.`]);
    });
}
