import { Code, Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { api, trpc, type Dataset } from '../../api/client.ts';
import { KEEP_LAST } from '../../api/queries.ts';
import { formatDateTime } from '../../app/format.ts';
import { ErrorAlert, Facts, ReasonTable } from '../../app/layout.tsx';
import { ReportDialog, openDialog } from '../../forms/dialogs.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { PathPrompt } from '../../forms/prompts.tsx';
import { usePaging } from '../../forms/use-paging.tsx';

type Props = { dataset: Dataset };

export function DatasetDialog({ dataset }: Props): ReactElement {
  const { page, pager } = usePaging(100);
  const { data: skipped, error } = useQuery(
    trpc.datasets.skipped.queryOptions({ datasetId: dataset.id, ...page }, KEEP_LAST),
  );
  return (
    <ReportDialog title={dataset.name} width={640}>
      <Facts
        facts={[
          ['Folder', dataset.root],
          ['File', dataset.source],
          ['Layout', dataset.layouts.join(', ')],
          ['People', dataset.synthetic && 'Synthetic: invented, and drawn by Lineament'],
          ['Terms', dataset.terms ?? 'None recorded'],
          ['Imported', dataset.importedAt ? formatDateTime(dataset.importedAt) : 'The import did not finish'],
          ['Frames', dataset.frames],
          ['Labelled', dataset.labelled],
          ['Subjects', dataset.subjects],
          ['Skipped', skipped?.total],
        ]}
      />
      <ErrorAlert error={error} />
      <ReasonTable heading="Skipped" rows={skipped?.files} />
      {pager(skipped?.total ?? 0)}
    </ReportDialog>
  );
}

export function TermsField({
  current,
  onChange,
}: {
  current: string | null | undefined;
  onChange: (terms: string) => void;
}): ReactElement {
  return (
    <Textarea
      label="Terms of use"
      description="They are recorded in every model that is trained on this dataset from now on."
      maxLength={2000}
      resize="vertical"
      defaultValue={current ?? ''}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function TermsDialog({ dataset }: Props): ReactElement {
  const [terms, setTerms] = useState(dataset.terms ?? '');
  return (
    <FormDialog
      title={`Terms of ${dataset.name}`}
      action="Save"
      width={560}
      onSubmit={() => api.datasets.setTerms.mutate({ datasetId: dataset.id, terms })}
    >
      <TermsField current={dataset.terms} onChange={setTerms} />
    </FormDialog>
  );
}

export function TableDialog({ dataset }: Props): ReactElement {
  const read = async (path: string): Promise<void> => {
    const { keyedBy, matched, unmatched, groups, notes } = await api.frames.markFromTable.mutate({
      datasetId: dataset.id,
      path,
    });
    openDialog(
      <ReportDialog title="The table is read">
        <Facts
          facts={[
            [`Rows matched by ${keyedBy}`, matched],
            ['Rows not matched', unmatched.length],
            ['Groups', groups.join(', ')],
          ]}
        />
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        <ReasonTable
          heading="Not matched"
          rows={unmatched.slice(0, 1000).map(({ key, reason }) => ({ file: key, reason }))}
        />
      </ReportDialog>,
    );
  };
  return (
    <PathPrompt
      title={`Tags and groups for ${dataset.name}`}
      action="Read"
      field={{ label: 'CSV file', kinds: ['file'], extensions: ['csv', 'tsv', 'txt'] }}
      onSubmit={read}
    >
      Each row names a <Code>subject</Code> or a <Code>file</Code>. The columns <Code>tags</Code> and{' '}
      <Code>split</Code> set those, and every other column becomes a group.
    </PathPrompt>
  );
}
