import type { ReactElement } from 'react';
import { Button } from '@mantine/core';
import { IconFolderPlus, IconLibraryPhoto } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';
import { Empty } from '../app/empty.tsx';
import { useStudio } from '../app/studio.tsx';
import { useDialog } from '../forms/dialogs.tsx';
import { Problem } from '../forms/problem.tsx';
import { ImportDialog } from './dialogs/import-dialog.tsx';
import { FrameBrowser } from './frame-browser.tsx';
import { LibraryTree } from './tree/library-tree.tsx';

export function LibraryScreen(): ReactElement {
  const { filter } = useStudio();
  const open = useDialog();
  const { data: datasets, error } = useQuery(trpc.datasets.list.queryOptions());
  if (!datasets) return <Problem error={error} />;
  if (datasets.length === 0) {
    return (
      <Empty
        icon={IconLibraryPhoto}
        title="Start with a folder of faces"
        text="Point Lineament at a face database, photos or a video. It recognises the layout and reads the labels. Your files stay where they are, unchanged."
      >
        <Button
          size="sm"
          leftSection={<IconFolderPlus size={18} />}
          onClick={() => open((dialog) => <ImportDialog {...dialog} />)}
        >
          Import a folder
        </Button>
      </Empty>
    );
  }
  return (
    <>
      <LibraryTree datasets={datasets} />
      <FrameBrowser filter={filter} />
    </>
  );
}
