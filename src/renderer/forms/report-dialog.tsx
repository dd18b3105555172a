import type { ReactElement, ReactNode } from 'react';
import { Button, Group, Modal, Stack } from '@mantine/core';
import { useCloseDialog } from './dialogs.tsx';

interface Props {
  title: string;
  /** Replaces the usual way of closing. */
  onClose?: () => void;
  width?: number;
  /** The buttons beside the one that closes. */
  actions?: ReactNode;
  closeLabel?: string;
  children: ReactNode;
}

export function ReportDialog(props: Props): ReactElement {
  const close = useCloseDialog();
  const { title, width = 520, actions, closeLabel = 'Done', onClose = close, children } = props;
  return (
    <Modal opened title={title} size={width} onClose={onClose} closeOnClickOutside={false}>
      <Stack gap="sm">{children}</Stack>
      <Group className="dialog-footer" justify="flex-end" gap="xs">
        <Button variant="default" onClick={onClose}>
          {closeLabel}
        </Button>
        {actions}
      </Group>
    </Modal>
  );
}
