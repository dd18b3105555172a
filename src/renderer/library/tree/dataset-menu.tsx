import { Menu } from '@mantine/core';
import type { ReactElement } from 'react';
import { counted } from '../../../core/wording.ts';
import { announce } from '../../api/actions.ts';
import { api, type Dataset } from '../../api/client.ts';
import { useStudio } from '../../app/studio.tsx';
import { DialogItem, openDialog } from '../../forms/dialogs.tsx';
import { RemoveItem, RenameItem } from '../../forms/menu-items.tsx';
import { PathPrompt } from '../../forms/prompts.tsx';
import { CheckDialog } from '../dialogs/check-dialogs.tsx';
import { DatasetDialog, TableDialog, TermsDialog } from '../dialogs/dataset-dialogs.tsx';
import { ExportDialog } from '../dialogs/export-dialog.tsx';
import { ImportDialog } from '../dialogs/import-dialog.tsx';
import { SplitDialog } from '../dialogs/split-dialog.tsx';

export function DatasetMenu({ dataset }: { dataset: Dataset }): ReactElement {
  const { go, showJob } = useStudio();
  const { id: datasetId, name } = dataset;
  const filter = { datasetIds: [datasetId] };

  const relink = (): void =>
    openDialog(
      <PathPrompt
        title={`Relink ${name}`}
        action="Relink"
        field={{ label: 'Its new folder', kinds: ['folder'], description: `It was in ${dataset.root}.` }}
        onSubmit={(root) => api.datasets.relink.mutate({ datasetId, root }).then(showJob)}
      />,
    );
  const remove = async (): Promise<void> => {
    const { backup } = await api.datasets.remove.mutate({ datasetId });
    go({ filter: {} });
    announce(`Removed ${name}. The backup ${backup} still has it.`);
  };

  return (
    <>
      <DialogItem dialog={<DatasetDialog dataset={dataset} />}>Details and skipped files</DialogItem>
      <DialogItem dialog={<TermsDialog dataset={dataset} />}>Terms…</DialogItem>
      <DialogItem dialog={<ImportDialog dataset={dataset} />}>Import again…</DialogItem>
      <Menu.Item onClick={relink}>Relink…</Menu.Item>
      <DialogItem dialog={<CheckDialog filter={filter} />}>Check source files…</DialogItem>
      <Menu.Divider />
      <DialogItem dialog={<SplitDialog filter={filter} />}>Split by subject…</DialogItem>
      <DialogItem dialog={<TableDialog dataset={dataset} />}>Tags and groups from CSV…</DialogItem>
      <DialogItem dialog={<ExportDialog filter={filter} />}>Export…</DialogItem>
      <Menu.Divider />
      <RenameItem name={name} onRename={(next) => api.datasets.rename.mutate({ datasetId, name: next })} />
      <RemoveItem name={name} onRemove={remove}>
        Its {counted(dataset.frames, 'frame')} leave the library, with their corrections and predictions. A
        backup is made first. Your source files and models stay. Pictures that were recorded, rendered or
        dropped into a browser are deleted with the last backup that has the dataset.
      </RemoveItem>
    </>
  );
}
