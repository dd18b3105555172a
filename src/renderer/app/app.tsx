import { Alert } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Suspense, useEffect, type ReactElement } from 'react';
import { labelStore } from '../annotate/label-store.ts';
import { api, refresh, trpc } from '../api/client.ts';
import { connection, reportIfOverdue } from '../api/connection.ts';
import { DialogHost } from '../forms/dialogs.tsx';
import { JobWatcher } from '../jobs/job-watcher.tsx';
import { useOwnSchemes } from '../schemes/use-schemes.ts';
import { DropZone } from '../start/drop-zone.tsx';
import { Header } from './header.tsx';
import { Empty } from './layout.tsx';
import { SCREENS } from './screens.ts';
import { useStore } from './store.ts';
import { StudioProvider, useStudio } from './studio.tsx';

const POLL_MS = 1000;

/** It lies over the screen, so that nothing moves under the pointer when it appears. */
function ConnectionNotice({ error }: { error: Error | null }): ReactElement | undefined {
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

function CurrentScreen(): ReactElement {
  const Screen = SCREENS[useStudio().screen].view;
  return (
    <main className="row">
      <Suspense>
        <Screen />
      </Suspense>
    </main>
  );
}

export function App(): ReactElement | null {
  // Jobs and the command line change the library too, which shows as a new revision.
  const { data: library, error } = useQuery({
    queryKey: trpc.library.info.queryKey(),
    queryFn: () => reportIfOverdue(api.library.info.query()),
    refetchInterval: POLL_MS,
  });
  const schemes = useOwnSchemes();
  const revision = library?.revision;
  useEffect(() => {
    if (revision !== undefined) void refresh(false);
  }, [revision]);
  // Edits that an earlier page left are saved now, whichever screen opens.
  const libraryDir = library?.dir;
  useEffect(() => {
    if (libraryDir) labelStore(libraryDir);
  }, [libraryDir]);

  if (!library)
    return (
      error && <Empty icon={IconPlugConnectedX} title="The library cannot be reached" text={error.message} />
    );
  return (
    <StudioProvider libraryDir={library.dir}>
      <Header />
      <ConnectionNotice error={error} />
      <DropZone>{schemes && <CurrentScreen />}</DropZone>
      <JobWatcher />
      <DialogHost />
    </StudioProvider>
  );
}
