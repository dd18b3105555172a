import { useEffect, useEffectEvent, useRef, type ReactElement } from 'react';
import { notifications } from '@mantine/notifications';
import { counted } from '../../core/wording.ts';
import { refresh, type Job } from '../api/client.ts';
import { LinkButton } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { CloseDialog } from '../forms/dialogs.tsx';
import { JobDialog } from './job-dialog.tsx';
import { isActive, useJobs } from './use-jobs.ts';

/** Follows the jobs: shows the one in front, and tells when another ends. */
export function JobWatcher(): ReactElement | undefined {
  const { shownJob, showJob } = useStudio();
  const jobs = useJobs(true);
  const wereActive = useRef(new Set<number>());

  const onEnded = useEffectEvent(({ id: jobId, title, state, error, result }: Job) => {
    void refresh(true);
    if (jobId === shownJob || state === 'cancelled') return;
    const skipped = result && 'skippedCount' in result ? result.skippedCount : 0;
    const id = `job-${jobId}`;
    const show = (): void => {
      notifications.hide(id);
      showJob({ jobId });
    };
    notifications.show({
      id,
      title: `${title}: ${state}`,
      color: state === 'done' ? 'teal' : 'red',
      autoClose: state === 'done' && 10_000,
      message: (
        <>
          {error ?? (skipped > 0 && `${counted(skipped, 'file')} skipped.`)}{' '}
          <LinkButton onClick={show}>Show the report</LinkButton>
        </>
      ),
    });
  });
  useEffect(() => {
    for (const job of jobs) {
      if (isActive(job)) wereActive.current.add(job.id);
      else if (wereActive.current.delete(job.id)) onEnded(job);
    }
  }, [jobs]);

  const shown = jobs.find(({ id }) => id === shownJob);
  return (
    shown && (
      <CloseDialog value={() => showJob(undefined)}>
        <JobDialog job={shown} />
      </CloseDialog>
    )
  );
}
