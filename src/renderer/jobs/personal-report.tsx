import type { ReactElement } from 'react';
import { Anchor, Table } from '@mantine/core';
import { modelRef } from '../../contracts/models.ts';
import type { Job } from '../api/client.ts';
import { count } from '../app/format.ts';
import { useStudio } from '../app/studio.tsx';
import { FrameUse } from '../models/frame-use.tsx';

/** Which frames an adaptation used. With many subjects, each leads to their model's own list. */
export function PersonalReport({
  job,
  onLeave,
}: {
  job: Job;
  onLeave: () => void;
}): ReactElement | undefined {
  const { go } = useStudio();
  if (!job.result) return undefined;
  if (job.kind === 'adapt' || job.kind === 'personalise')
    return (
      <FrameUse model={modelRef(job.result.model.id!)} subjectId={job.request.subjectId} onLeave={onLeave} />
    );
  if (job.kind !== 'personaliseAll') return undefined;
  const body = job.result.subjects.map(({ subject, model, ref, used, refused }) => [
    <Anchor
      key="subject"
      component="button"
      inherit
      ta="left"
      onClick={() => {
        onLeave();
        go({ screen: 'models', model: ref ?? model });
      }}
    >
      {subject}
    </Anchor>,
    count(used),
    count(refused),
  ]);
  return (
    <Table.ScrollContainer type="native" minWidth={0} maxHeight={240} className="outlined">
      <Table stickyHeader className="wraps" data={{ head: ['Subject', 'Frames used', 'Refused'], body }} />
    </Table.ScrollContainer>
  );
}
