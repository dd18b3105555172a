import type { ReactElement } from 'react';
import { counted } from '../../core/wording.ts';
import { announce } from '../api/client.ts';
import { DestinationPrompt, type Destination } from '../forms/prompts.tsx';

interface Props {
  title: string;
  /** What the folder is called in the one that is picked. */
  newName: string;
  /** A sentence on what this report holds. */
  note?: string;
  write: (target: Destination) => Promise<{ out: string; files: string[] }>;
}

/** Asks where a report's tables and figures go. */
export function ReportExportDialog({ title, newName, note = '', write }: Props): ReactElement {
  const submit = async (target: Destination): Promise<void> => {
    const { files, out } = await write(target);
    announce(`Wrote ${counted(files.length, 'file')} to ${out}.`);
  };
  const description = `Figures as SVG and PNG, tables as CSV and LaTeX, and all of them in report.html. ${note}`;
  return (
    <DestinationPrompt
      title={title}
      action="Export"
      field={{ label: 'Folder to write', description, newName }}
      onSubmit={submit}
    />
  );
}
