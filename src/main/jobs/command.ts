import type { Command } from 'commander';
import { integer } from '../cli/arguments.ts';
import { libraryCommand, type LibraryCommand } from '../cli/library-command.ts';
import { dateTime, table } from '../cli/output.ts';
import { resumeTask } from '../cli/run-task.ts';
import { JobQueue } from './queue.ts';

export function registerJobCommands(program: Command): void {
  const jobs = program.command('jobs').description('List, cancel and resume jobs.');
  const forJob = (usage: string, description: string): LibraryCommand =>
    libraryCommand(jobs, usage)
      .description(description)
      .argument('<job>', 'Give the id that "lineament jobs" shows.', integer);

  libraryCommand(jobs, 'list')
    .description('List the recent jobs of the studio and of the command line.')
    .run(({ library }) => {
      const all = new JobQueue(library).list();
      const rows = all.map(({ id, title, state, createdAt, error, progress }) => ({
        id,
        job: title,
        state,
        asked: dateTime(createdAt),
        detail: error ?? (progress && state !== 'done' ? `${progress.step}: ${progress.done}` : ''),
      }));
      return [all, table(rows, 'No jobs.')];
    });

  forJob('cancel', 'Cancel a job, even one that another process is running.').run(
    ({ library }, jobId: number) => {
      const queue = new JobQueue(library);
      const job = queue.get(jobId);
      queue.cancel(jobId);
      const active = job.state === 'queued' || job.state === 'running';
      return [
        job,
        active ? `Asked job ${jobId} to stop.` : `Job ${jobId} is not running: it is ${job.state}.`,
      ];
    },
  );

  forJob('resume', 'Resume a job that did not finish.').run(async ({ library }, jobId: number) => [
    await resumeTask(library, jobId),
    `Job ${jobId} is done.`,
  ]);

  libraryCommand(jobs, 'clear')
    .description('Clear the jobs that have ended from the list.')
    .run(({ library }) => {
      new JobQueue(library).clear();
      return [{}, 'Cleared.'];
    });
}
