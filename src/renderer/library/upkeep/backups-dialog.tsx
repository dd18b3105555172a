import type { ReactElement } from 'react';
import { Button, Group, Table, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { api, trpc, type Outputs } from '../../api/client.ts';
import { announce } from '../../api/use-action.ts';
import { capitalised, moment } from '../../app/format.ts';
import { useStudio } from '../../app/studio.tsx';
import { useDialog, type DialogProps } from '../../forms/dialogs.tsx';
import { IconButton } from '../../forms/icon-button.tsx';
import { Problem } from '../../forms/problem.tsx';
import { Confirmation } from '../../forms/prompts.tsx';
import { ReportDialog } from '../../forms/report-dialog.tsx';

type Backup = Outputs['backups']['list'][number];

export function BackupsDialog({ onClose }: DialogProps): ReactElement {
  const { go } = useStudio();
  const open = useDialog();
  const { data: backups = [], error } = useQuery(trpc.backups.list.queryOptions(undefined, { staleTime: 0 }));
  const creation = useMutation(trpc.backups.create.mutationOptions());
  const comeBack = (): void => open((dialog) => <BackupsDialog {...dialog} />);

  const restore = async ({ name, createdAt }: Backup): Promise<void> => {
    await api.backups.restore.mutate({ name });
    go({ filter: {} });
    announce(`The library is as it was on ${moment(createdAt)}.`);
  };
  const confirmRestore = (backup: Backup): void =>
    open(() => (
      <Confirmation
        title="Restore this backup?"
        action="Restore"
        onClose={comeBack}
        onSubmit={() => restore(backup)}
      >
        The library goes back to {moment(backup.createdAt)}. Its present state is backed up first, so you can
        return to it.
      </Confirmation>
    ));
  const confirmDeletion = ({ name, createdAt }: Backup): void =>
    open(() => (
      <Confirmation
        destructive
        title="Delete this backup?"
        action="Delete"
        onClose={comeBack}
        onSubmit={() => api.backups.remove.mutate({ name })}
      >
        The backup of {moment(createdAt)} is deleted for good.
      </Confirmation>
    ));

  const body = backups.map((backup) => [
    <span key="when" title={backup.name}>
      {moment(backup.createdAt)}
    </span>,
    capitalised(backup.reason.replaceAll('-', ' ')),
    `${(backup.bytes / 1e6).toFixed(1)} MB`,
    <Group key="actions" gap={4} justify="flex-end">
      <Button size="compact-xs" variant="light" onClick={() => confirmRestore(backup)}>
        Restore
      </Button>
      <IconButton label="Delete" icon={IconTrash} onClick={() => confirmDeletion(backup)} />
    </Group>,
  ]);
  return (
    <ReportDialog
      title="Backups"
      width={600}
      onClose={onClose}
      actions={
        <Button loading={creation.isPending} onClick={() => creation.mutate()}>
          Back up now
        </Button>
      }
    >
      <Text size="sm">
        A backup holds labels, history and runs, but no pictures. One is made by itself in each hour that the
        library changes.
      </Text>
      <Problem error={error} />
      {body.length > 0 ? (
        <Table data={{ head: ['Made', 'Why', 'Size', ''], body }} />
      ) : (
        <Text size="sm" c="dimmed">
          There is none yet.
        </Text>
      )}
    </ReportDialog>
  );
}
