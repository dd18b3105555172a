import type { ReactElement } from 'react';
import type { Job } from '../api/client.ts';
import { Facts } from '../app/facts.tsx';
import { StageChart } from '../charts/stage-chart.tsx';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { ReasonTable } from '../forms/reason-table.tsx';
import { ReportDialog } from '../forms/report-dialog.tsx';
import { JobControl, JobStatus } from './job-status.tsx';
import { NextSteps } from './next-steps.tsx';
import { PersonalReport } from './personal-report.tsx';
import { reportFacts } from './report-facts.ts';
import { isActive } from './use-jobs.ts';

/** A job's progress and then its report. */
export function JobDialog({ job }: { job: Job }): ReactElement {
  const { result } = job;
  const stages = job.progress?.stages ?? [];
  const skips = result && 'skipped' in result ? result : undefined;
  return (
    <ReportDialog
      title={job.title}
      width={560}
      closeLabel={isActive(job) ? 'Run in the background' : job.state === 'done' ? 'Done' : 'Dismiss'}

      actions={job.state === 'done' ? <NextSteps job={job} /> : <JobControl job={job} />}
    >
      <JobStatus job={job} />
      <ErrorAlert error={job.error} />
      <Facts labelWidth={190} facts={[...reportFacts(job), ['Skipped', skips?.skippedCount]]} />
      <PersonalReport job={job} />
      <ReasonTable heading="Skipped" rows={skips?.skipped} />
      {stages.length > 0 && <StageChart errors={stages.map(({ nme }) => nme)} />}
    </ReportDialog>
  );
}
