import type { Command } from 'commander';
import { integer } from '../../cli/arguments.ts';
import { dateTime, plural, table } from '../../cli/output.ts';
import { libraryCommand, onLibrary, print, type CommonOptions } from '../../cli/library-command.ts';
import { registerMergeCommands } from '../merge/command.ts';

/** Listing, restoring and removing never open the library, which may be damaged. */
function registerBackups(backup: Command): void {
  libraryCommand(backup, 'list', 'list backups').action(async (options: CommonOptions) => {
    const all = (await import('../../cli/services.ts')).listBackups(options.library);
    const rows = all.map(({ name, createdAt, bytes }) => ({
      backup: name,
      made: dateTime(createdAt),
      MB: (bytes / 1e6).toFixed(1),
    }));
    print(options, [all, table(rows, 'No backups.')]);
  });

  libraryCommand(backup, 'create', 'make a backup now').action(
    onLibrary(async ({ library, services }) => {
      const name = await services.backUp(library.dir, 'manual');
      return [{ name }, [`Made ${name}.`]];
    }),
  );

  libraryCommand(
    backup,
    'restore [backup]',
    'go back to a backup (default: the newest); the state it replaces is kept, even if damaged',
  )
    .option('--with-removed', 'bring back the subjects that were removed since with --keep-backups, too')
    .action(async (name: string | undefined, options: CommonOptions & { withRemoved?: boolean }) => {
      const report = await (
        await import('../../cli/services.ts')
      ).restoreBackup(options.library, name, options);
      const removed = report.removedAgain.map(
        (subject) => `Subject ${subject} was removed since, and stays removed.`,
      );
      print(options, [
        report,
        [`Restored ${report.restored}. What it replaced is in ${report.replaced}.`, ...removed],
      ]);
    });

  libraryCommand(backup, 'remove <backups...>', 'delete backups').action(
    async (names: string[], options: CommonOptions) => {
      const { removeBackup } = await import('../../cli/services.ts');
      for (const name of names) await removeBackup(options.library, name);
      print(options, [{ removed: names }, [`Removed ${plural(names.length, 'backup')}.`]]);
    },
  );
}

function registerJobs(jobs: Command): void {
  const forJob = (usage: string, description: string): Command =>
    libraryCommand(jobs, usage, description).argument('<job>', "the job's id", integer);

  libraryCommand(jobs, 'list', 'list recent jobs, of every process').action(
    onLibrary(({ library, services }) => {
      const all = new services.JobQueue(library).list();
      const rows = all.map(({ id, title, state, createdAt, error, progress }) => ({
        id,
        job: title,
        state,
        asked: dateTime(createdAt),
        detail: error ?? (progress && state !== 'done' ? `${progress.step}: ${progress.done}` : ''),
      }));
      return [all, table(rows, 'No jobs.')];
    }),
  );

  forJob('cancel', 'cancel a job, also one of another process').action(
    onLibrary(({ library, services }, jobId: number) => {
      const queue = new services.JobQueue(library);
      const job = queue.get(jobId);
      queue.cancel(jobId);
      const active = job.state === 'queued' || job.state === 'running';
      return [
        job,
        [active ? `Asked job ${jobId} to stop.` : `Job ${jobId} is not running: it is ${job.state}.`],
      ];
    }),
  );

  forJob('resume', 'take up a job that did not finish').action(
    onLibrary(async ({ library, services }, jobId: number) => [
      await services.resumeTask(library, jobId),
      [`Job ${jobId} is done.`],
    ]),
  );

  libraryCommand(jobs, 'clear', 'forget the jobs that have ended').action(
    onLibrary(({ library, services }) => {
      new services.JobQueue(library).clear();
      return [{}, ['Cleared.']];
    }),
  );
}

export function registerBackupCommands(program: Command): void {
  registerMergeCommands(program);
  registerBackups(program.command('backup').description('list, make and restore backups'));
  registerJobs(program.command('jobs').description('list, cancel and resume jobs'));
}
