import { Button, FileButton, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { IconDragDrop, IconFolderPlus, IconSparkles, type Icon } from '@tabler/icons-react';
import type { ReactElement, ReactNode } from 'react';
import { api, runAction } from '../api/client.ts';
import { Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { DialogButton } from '../forms/dialogs.tsx';
import { JobStatus } from '../jobs/job-status.tsx';
import { isActive, useJobs } from '../jobs/use-jobs.ts';
import { ImportDialog } from '../library/dialogs/import-dialog.tsx';
import { useTakeFiles } from './drop-zone.tsx';

interface OptionCardProps {
  icon: Icon;
  title: string;
  text: string;
  children: ReactNode;
}

function OptionCard({ icon: Glyph, title, text, children }: OptionCardProps): ReactElement {
  return (
    <Stack className="outlined panel" p="md" gap={6} align="flex-start">
      <Glyph size={22} stroke={1.5} color="var(--mantine-color-dimmed)" />
      <Title order={3} fz="md">
        {title}
      </Title>
      <Note flex={1} mb={6}>
        {text}
      </Note>
      {children}
    </Stack>
  );
}

/** What an empty library shows. */
export function Welcome(): ReactElement {
  const { showJob } = useStudio();
  const take = useTakeFiles();
  const job = useJobs().find(isActive);
  return (
    <div className="scrolls row">
      <Stack m="auto" p="xl" w={720} gap="md">
        <Stack className="drop-invitation" align="center" gap={6} py={44}>
          <IconDragDrop size={36} stroke={1.25} color="var(--mantine-color-anchor)" />
          <Title order={2} fz={20}>
            Drop photos, a video or a database folder
          </Title>
          <Text size="sm" c="dimmed" mb="xs" maw={440} ta="center">
            Existing labels are read, and a model finds the landmarks of the other faces. Nothing leaves this
            machine.
          </Text>
          {job ? (
            <Stack w={320} gap={0} mih={36}>
              <JobStatus job={job} />
            </Stack>
          ) : (
            <FileButton multiple onChange={(files) => files.length > 0 && take(files)}>
              {(picker) => (
                <Button {...picker} size="sm">
                  Choose files…
                </Button>
              )}
            </FileButton>
          )}
        </Stack>
        <SimpleGrid cols={2}>
          <OptionCard
            icon={IconFolderPlus}
            title="Import a database"
            text="See its layout and its points before anything is stored. Your files stay where they are, unchanged."
          >
            <DialogButton variant="default" dialog={<ImportDialog />}>
              Import a folder
            </DialogButton>
          </OptionCard>
          <OptionCard
            icon={IconSparkles}
            title="No data at hand?"
            text="The sample lab has short clips of invented people, with exact labels, a personal model and runs to compare."
          >
            <Button
              variant="default"
              disabled={job?.kind === 'sampleLab'}
              onClick={() => runAction(() => api.datasets.sampleLab.mutate({}).then(showJob))}
            >
              Build the sample lab
            </Button>
          </OptionCard>
        </SimpleGrid>
      </Stack>
    </div>
  );
}
