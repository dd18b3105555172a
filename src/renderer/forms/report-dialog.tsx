import type { ReactElement, ReactNode } from 'react';
import { Button, Group, Modal, Stack } from '@mantine/core';
import type { DialogProps } from './dialogs.tsx';

interface Props extends DialogProps {
  title: string;
  width?: number;
  /** Beside Close. */
  actions?: ReactNode;
  closeLabel?: string;
  children: ReactNode;
}

export function ReportDialog({
  title,
  width = 520,
  actions,
  closeLabel = 'Done',
  onClose,
  children,
}: Props): ReactElement {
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
