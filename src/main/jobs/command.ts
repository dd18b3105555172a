import type { Command } from 'commander';
import { integer } from '../cli/arguments.ts';
import { libraryCommand, onLibrary } from '../cli/library-command.ts';
import { dateTime, table } from '../cli/output.ts';
import { resumeTask } from '../cli/run-task.ts';
import { JobQueue } from './queue.ts';

export function registerJobCommands(program: Command): void {
  const jobs = program.command('jobs').description('list, cancel and resume jobs');
  const forJob = (usage: string, description: string): Command =>
    libraryCommand(jobs, usage, description).argument('<job>', "the job's id", integer);

  libraryCommand(jobs, 'list', 'list recent jobs, of every process').action(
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

  forJob('cancel', 'cancel a job, also one of another process').action(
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

  forJob('resume', 'take up a job that did not finish').action(
    onLibrary(async ({ library }, jobId: number) => [
      await resumeTask(library, jobId),
      [`Job ${jobId} is done.`],
    ]),
  );

  libraryCommand(jobs, 'clear', 'forget the jobs that have ended').action(
    onLibrary(({ library }) => {
      new JobQueue(library).clear();
      return [{}, ['Cleared.']];
    }),
  );
}
