import type { ReactElement } from 'react';
import { Alert } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import { messageOf } from '../../core/errors.ts';

export function ErrorAlert({ error }: { error: unknown }): ReactElement | null {
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle size={18} />} className="wraps">
      {messageOf(error)}
    </Alert>
  );
}
