import { Button, Group, Table, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { abridged, capitalised } from '../../../core/wording.ts';
import { announce, api, trpc, type Outputs } from '../../api/client.ts';
import { formatDateTime } from '../../app/format.ts';
import { ErrorAlert } from '../../app/layout.tsx';
import { useStudio } from '../../app/studio.tsx';
import { IconButton } from '../../forms/buttons.tsx';
import { ReportDialog, openDialog } from '../../forms/dialogs.tsx';
import { CheckField } from '../../forms/fields.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';

type Backup = Outputs['backups']['list'][number];

function RestoreDialog({ backup, onClose }: { backup: Backup; onClose: () => void }): ReactElement {
  const { go } = useStudio();
  const [withRemoved, setWithRemoved] = useState(false);
  const when = formatDateTime(backup.createdAt);
  const restore = async (): Promise<void> => {
    const { removedAgain } = await api.backups.restore.mutate({ name: backup.name, withRemoved });
    go({ filter: {} });
    announce(
      `The library is as it was on ${when}${removedAgain.length > 0 ? `, without ${abridged(removedAgain)}` : ''}.`,
    );
  };
  return (
    <FormDialog title="Restore this backup?" action="Restore" onClose={onClose} onSubmit={restore}>
      <Text size="sm">
        The library goes back to {when}. Its present state is backed up first, so you can return to it.
      </Text>
      <CheckField
        label="Bring back the subjects that were removed since"
        description="This applies only to those whose labels you kept in the backups."
        checked={withRemoved}
        onChange={setWithRemoved}
      />
    </FormDialog>
  );
}

export function BackupsDialog(): ReactElement {
  const { data: backups = [], error } = useQuery(trpc.backups.list.queryOptions(undefined, { staleTime: 0 }));
  const creation = useMutation(trpc.backups.create.mutationOptions());
  const comeBack = (): void => openDialog(<BackupsDialog />);

  const confirmRestore = (backup: Backup): void =>
    openDialog(<RestoreDialog backup={backup} onClose={comeBack} />);
  const confirmDeletion = ({ name, createdAt }: Backup): void =>
    openDialog(
      <FormDialog
        destructive
        title="Delete this backup?"
        action="Delete"
        onClose={comeBack}
        onSubmit={() => api.backups.remove.mutate({ name })}
        intro={`The backup of ${formatDateTime(createdAt)} is deleted for good. So are the removed models, and the recorded, dropped and rendered pictures of removed datasets, that no other backup has.`}
      />,
    );

  const body = backups.map((backup) => [
    <span key="when" title={backup.name}>
      {formatDateTime(backup.createdAt)}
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
      actions={
        <Button loading={creation.isPending} onClick={() => creation.mutate()}>
          Back up now
        </Button>
      }
    >
      <Text size="sm">
        A backup holds labels, history and runs, but no pictures. One is made automatically in each hour in
        which the library changes.
      </Text>
      <ErrorAlert error={error} />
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
