import { Suspense, useEffect, type ReactElement } from 'react';
import { IconPlugConnectedX } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { labelStore } from '../annotate/label-store.ts';
import { api, refresh, trpc } from '../api/client.ts';
import { reportIfOverdue } from '../api/connection.ts';
import { DialogHost } from '../forms/dialogs.tsx';
import { JobWatcher } from '../jobs/job-watcher.tsx';
import { useOwnSchemes } from '../schemes/use-schemes.ts';
import { DropZone } from '../start/drop-zone.tsx';
import { ConnectionNotice } from './connection-notice.tsx';
import { Empty } from './empty.tsx';
import { Header } from './header.tsx';
import { SCREENS } from './screens.ts';
import { StudioProvider, useStudio } from './studio.tsx';

const POLL_MS = 1000;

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
