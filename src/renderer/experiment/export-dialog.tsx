import { useState, type ReactElement } from 'react';
import { Checkbox } from '@mantine/core';
import { api } from '../api/client.ts';
import { announce } from '../api/use-action.ts';
import { counted } from '../app/format.ts';
import type { DialogProps } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { PathField } from '../forms/path-field.tsx';

export function ExportDialog({
  experimentId,
  onClose,
}: DialogProps & { experimentId: number }): ReactElement {
  const [out, setOut] = useState('');
  const [overwrite, setOverwrite] = useState(false);
  const submit = async (): Promise<void> => {
    const { files } = await api.experiments.export.mutate({ experimentId, out, overwrite });
    announce(`Wrote ${counted(files.length, 'file')} to ${out}.`);
  };
  return (
    <FormDialog
      title="Export the experiment"
      action="Export"
      width={540}
      disabled={!out}
      onClose={onClose}
      onSubmit={submit}
    >
      <PathField
        label="Folder to write"
        description="Figures as SVG and PNG, tables as CSV and LaTeX, and all of them in report.html."
        kinds={['folder']}
        newName={`experiment-${experimentId}`}
        value={out}
        onChange={setOut}
      />
      <Checkbox
        label="Replace files that are there"
        checked={overwrite}
        onChange={(event) => setOverwrite(event.currentTarget.checked)}
      />
    </FormDialog>
  );
}
