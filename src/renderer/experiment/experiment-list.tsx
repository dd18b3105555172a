import type { ReactElement } from 'react';
import { Group, Text, UnstyledButton } from '@mantine/core';
import { abridged } from '../../core/wording.ts';
import type { Outputs } from '../api/client.ts';
import { formatDateTime } from '../app/format.ts';
import { JobControl, JobStatus } from '../jobs/job-status.tsx';
import { isActive, useJobs } from '../jobs/use-jobs.ts';
import { METHODS } from '../models/opium-fields.tsx';

export type Experiment = Outputs['experiments']['list'][number];

interface Props {
  experiments: readonly Experiment[];
  shown: Experiment | undefined;
  onChoose: (id: number) => void;
}

/** Those under way, then those that are done. */
export function ExperimentList({ experiments, shown, onChoose }: Props): ReactElement {
  const running = useJobs().filter((job) => job.kind === 'experiment' && isActive(job));
  return (
    <div className="scrolls">
      {running.map((job) => (
        <div key={job.id} className="section">
          <Group gap="xs" wrap="nowrap">
            <Text size="xs" fw={500} truncate flex={1}>
              {job.title}
            </Text>
            <JobControl job={job} size="compact-xs" />
          </Group>
          <JobStatus job={job} />
        </div>
      ))}
      {experiments.map(({ id, model, data, options, createdAt }) => (
        <div key={id} className="item" data-active={id === shown?.id}>
          <UnstyledButton
            flex={1}
            miw={0}
            py={5}
            fz="xs"
            aria-pressed={id === shown?.id}
            onClick={() => onChoose(id)}
          >
            <Text inherit truncate fw={500}>
              {model} on {abridged(data)}
            </Text>
            <Text inherit truncate c="dimmed">
              {METHODS[options.method].label}
              {options.method === 'auto' && !options.labels && ', no labels'} · seed {options.seed}
            </Text>
            <Text inherit truncate c="dimmed">
              {formatDateTime(createdAt)}
            </Text>
          </UnstyledButton>
        </div>
      ))}
    </div>
  );
}
