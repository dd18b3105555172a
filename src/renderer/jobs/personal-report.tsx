import type { ReactElement } from 'react';
import { modelRef } from '../../contracts/models.ts';
import { count } from '../../core/wording.ts';
import type { Job } from '../api/client.ts';
import { LinkButton, ScrollingTable } from '../app/layout.tsx';
import { useLeaveFor } from '../forms/dialogs.tsx';
import { FrameUse } from '../models/frame-use.tsx';

/** Which frames an adaptation used. With many subjects, each leads to their model's own list. */
export function PersonalReport({ job }: { job: Job }): ReactElement | undefined {
  const leaveFor = useLeaveFor();
  if (!job.result) return undefined;
  if (job.kind === 'adapt' || job.kind === 'personalise')
    return <FrameUse model={modelRef(job.result.model.id!)} subjectId={job.request.subjectId} />;
  if (job.kind !== 'personaliseAll') return undefined;
  const body = job.result.subjects.map(({ subject, model, ref, used, refused }) => [
    <LinkButton
      key="subject"

      onClick={() => leaveFor({ screen: 'models', model: ref ?? model })}
    >
      {subject}
    </LinkButton>,
    count(used),
    count(refused),
  ]);
  return <ScrollingTable head={['Subject', 'Frames used', 'Refused']} body={body} />;
}
