import { Button, Progress, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import { capitalised, count } from '../../core/wording.ts';
import { api, runAction, type Job } from '../api/client.ts';
import { isActive } from './use-jobs.ts';

function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function stateText({ state, progress, startedAt, endedAt }: Job): string {
  if (state === 'queued') return 'Waiting for another job';
  if (state === 'done') return `Done in ${duration(endedAt! - startedAt!)}`;
  if (state !== 'running') return capitalised(state);
  if (!progress?.step) return 'Starting';
  const { step, done, total, msLeft } = progress;
  const left = msLeft === undefined ? '' : ` · ${duration(msLeft)} left in this step`;
  return `${step} · ${count(done)}${total ? ` of ${count(total)}` : ''}${left}`;
}

export function JobStatus({ job }: { job: Job }): ReactElement {
  const { done = 0, total } = job.progress ?? {};
  return (
    <div>
      <Text size="xs" c={job.state === 'failed' ? 'red' : 'dimmed'} className="job-state">
        {stateText(job)}
      </Text>
      {job.state === 'running' && (
        <Progress
          mt={4}
          size="sm"
          aria-label={job.title}
          value={total ? (100 * done) / total : 100}
          animated={!total}
        />
      )}
    </div>
  );
}

/** Cancels a job that is under way, and resumes one that stopped short. */
export function JobControl({ job, size }: { job: Job; size?: 'compact-xs' }): ReactElement | null {
  if (job.state === 'done') return null;
  const input = { jobId: job.id };
  const active = isActive(job);
  return (
    <Button
      size={size ?? 'xs'}
      flex="none"
      variant="default"
      onClick={() =>
        runAction(() => (active ? api.jobs.cancel.mutate(input) : api.jobs.resume.mutate(input)))
      }
    >
      {active ? 'Cancel job' : job.state === 'failed' ? 'Try again' : 'Resume'}
    </Button>
  );
}
