import type { ReactElement } from 'react';
import { Alert } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import { connection } from '../api/connection.ts';
import { useStore } from './store.ts';

/** It lies over the screen, so that nothing moves under the pointer when it appears. */
export function ConnectionNotice({ error }: { error: Error | null }): ReactElement | undefined {
  const overdue = useStore(connection, (state) => state.overdue > 0);
  if (!error && !overdue) return undefined;
  return (
    <Alert
      className="connection-notice"
      color={error ? 'red' : 'orange'}
      icon={<IconPlugConnectedX size={18} />}
    >
      {error?.message ?? 'Lineament is not answering. It may be busy; this window keeps waiting.'}
    </Alert>
  );
}
