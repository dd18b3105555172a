import { Button, Group, Loader, Popover, Text, UnstyledButton } from '@mantine/core';
import { IconListCheck } from '@tabler/icons-react';
import { useState, type ReactElement } from 'react';
import { api, runAction } from '../api/client.ts';
import { Heading, Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { JobControl, JobStatus } from './job-status.tsx';
import { isActive, useJobs } from './use-jobs.ts';

export function JobList({ onOpen }: { onOpen?: () => void }): ReactElement {
  const { showJob } = useStudio();
  const jobs = useJobs();
  const show = (jobId: number): void => {
    onOpen?.();
    showJob({ jobId });
  };
  return (
    <>
      <div className="bar">
        <Heading>Jobs</Heading>
        {!jobs.every(isActive) && (
          <Button
            variant="subtle"
            color="gray"
            size="compact-xs"
            onClick={() => runAction(() => api.jobs.clear.mutate())}
          >
            Clear finished
          </Button>
        )}
      </div>
      <div className="scrolls">
        {jobs.length === 0 && <Note p="sm">Imports, training and other long work show here.</Note>}
        {jobs.map((job) => (
          <Group key={job.id} className="item" py={6} pr={10} gap="xs" wrap="nowrap">
            <UnstyledButton flex={1} miw={0} onClick={() => show(job.id)}>
              <Text size="xs" fw={500} truncate>
                {job.title}
              </Text>
              <JobStatus job={job} />
            </UnstyledButton>
            <JobControl job={job} size="compact-xs" />
          </Group>
        ))}
      </div>
    </>
  );
}

export function JobsButton(): ReactElement {
  const [opened, setOpened] = useState(false);
  const active = useJobs().filter(isActive).length;
  return (
    <Popover
      position="bottom-end"
      shadow="md"
      width={340}
      opened={opened}
      onChange={setOpened}
      trapFocus
      returnFocus
    >
      <Popover.Target>
        <Button
          variant="subtle"
          color="gray"
          leftSection={active ? <Loader size={13} /> : <IconListCheck size={16} />}
          onClick={() => setOpened(!opened)}
        >
          {active ? `Jobs (${active})` : 'Jobs'}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p={0} mah={440} className="column">
        <JobList onOpen={() => setOpened(false)} />
      </Popover.Dropdown>
    </Popover>
  );
}
