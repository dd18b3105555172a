import type { Command } from 'commander';
import { integer } from '../cli/arguments.ts';
import { libraryCommand, onLibrary } from '../cli/library-command.ts';
import { dateTime, table } from '../cli/output.ts';
import { resumeTask } from '../cli/run-task.ts';
import { JobQueue } from './queue.ts';

export function registerJobCommands(program: Command): void {
  const jobs = program.command('jobs').description('List, cancel and resume jobs.');
  const forJob = (usage: string, description: string): Command =>
    libraryCommand(jobs, usage, description).argument(
      '<job>',
      'Give the id that "lineament jobs" shows.',
      integer,
    );

  libraryCommand(jobs, 'list', 'List the recent jobs of the studio and of the command line.').action(
    onLibrary(({ library }) => {
      const all = new JobQueue(library).list();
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

  forJob('cancel', 'Cancel a job, even one that another process is running.').action(
    onLibrary(({ library }, jobId: number) => {
      const queue = new JobQueue(library);
      const job = queue.get(jobId);
      queue.cancel(jobId);
      const active = job.state === 'queued' || job.state === 'running';
      return [
        job,
        [active ? `Asked job ${jobId} to stop.` : `Job ${jobId} is not running: it is ${job.state}.`],
      ];
    }),
  );

  forJob('resume', 'Resume a job that did not finish.').action(
    onLibrary(async ({ library }, jobId: number) => [
      await resumeTask(library, jobId),
      [`Job ${jobId} is done.`],
    ]),
  );

  libraryCommand(jobs, 'clear', 'Clear the jobs that have ended from the list.').action(
    onLibrary(({ library }) => {
      new JobQueue(library).clear();
      return [{}, ['Cleared.']];
    }),
  );
}
