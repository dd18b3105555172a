import { Suspense, useEffect, type ReactElement } from 'react';
import { Alert } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { refresh, trpc } from '../api/client.ts';
import { DialogHost } from '../forms/dialogs.tsx';
import { JobWatcher } from '../jobs/job-watcher.tsx';
import { useOwnSchemes } from '../schemes/use-schemes.ts';
import { DropZone } from '../start/drop-zone.tsx';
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
  // Jobs and the command line change the library too; its revision tells.
  const { data: library, error } = useQuery(
    trpc.library.info.queryOptions(undefined, { refetchInterval: POLL_MS }),
  );
  const schemes = useOwnSchemes();
  const revision = library?.revision;
  useEffect(() => {
    if (revision !== undefined) void refresh(false);
  }, [revision]);

  if (!library)
    return (
      error && <Empty icon={IconPlugConnectedX} title="The library cannot be reached" text={error.message} />
    );
  return (
    <StudioProvider libraryDir={library.dir}>
      <DialogHost>
        <Header libraryDir={library.dir} />
        {error && (
          <Alert color="red" radius={0} flex="none" icon={<IconPlugConnectedX size={18} />}>
            {error.message}
          </Alert>
        )}
        <DropZone>{schemes && <CurrentScreen />}</DropZone>
        <JobWatcher />
      </DialogHost>
    </StudioProvider>
  );
}
