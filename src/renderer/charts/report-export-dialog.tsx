import { useState, type ReactElement } from 'react';
import { Checkbox } from '@mantine/core';
import { counted } from '../../core/wording.ts';
import { announce } from '../api/use-action.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { PathField } from '../forms/path-field.tsx';

interface Props {
  title: string;
  /** What the folder is called in the one that is picked. */
  newName: string;
  /** A sentence on what this report holds. */
  note?: string;
  write: (target: { out: string; overwrite: boolean }) => Promise<{ out: string; files: string[] }>;
}

/** Asks where a report's tables and figures go. */
export function ReportExportDialog({ title, newName, note = '', write }: Props): ReactElement {
  const [out, setOut] = useState('');
  const [overwrite, setOverwrite] = useState(false);
  const submit = async (): Promise<void> => {
    const written = await write({ out, overwrite });
    announce(`Wrote ${counted(written.files.length, 'file')} to ${written.out}.`);
  };
  return (
    <FormDialog title={title} action="Export" width={540} disabled={!out} onSubmit={submit}>
      <PathField
        label="Folder to write"
        description={`Figures as SVG and PNG, tables as CSV and LaTeX, and all of them in report.html. ${note}`}
        kinds={['folder']}
        newName={newName}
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
