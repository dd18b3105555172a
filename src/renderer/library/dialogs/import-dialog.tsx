import { useState, type ReactElement } from 'react';
import { Group, Select, Stack, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ScanOptions } from '../../../core/records/scan-options.ts';
import { api, trpc, type Dataset } from '../../api/client.ts';
import { freeName, lastPart } from '../../app/format.ts';
import { useStudio } from '../../app/studio.tsx';
import type { DialogProps } from '../../forms/dialogs.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { OptionalNumber } from '../../forms/optional-number.tsx';
import { PathField } from '../../forms/path-field.tsx';
import { SchemeField } from '../../forms/scheme-field.tsx';
import { TermsField } from './dataset-dialogs.tsx';
import { ImportPreview } from './import-preview.tsx';

const ORIGINS = [
  { value: 0, label: 'Is 0, 0' },
  { value: 1, label: 'Is 1, 1' },
] as const;

function sourceOf({ root, source }: Dataset): string {
  return source ? `${root}/${source}` : root;
}

/** With `dataset`, imports it again. */
export function ImportDialog({ dataset, onClose }: DialogProps & { dataset?: Dataset }): ReactElement {
  const { showJob } = useStudio();
  const { data: datasets = [] } = useQuery(trpc.datasets.list.queryOptions());
  const [path, setPath] = useState(dataset ? sourceOf(dataset) : '');
  const [typedName, setName] = useState(dataset?.name);
  const [options, setOptions] = useSetState<ScanOptions>(dataset?.options ?? {});
  const [terms, setTerms] = useState<string>();
  const name =
    typedName ?? datasets.find((one) => sourceOf(one) === path)?.name ?? freeName(lastPart(path), datasets);
  const again = datasets.some((one) => one.name === name.trim());
  return (
    <FormDialog
      title={dataset ? `Import ${dataset.name} again` : 'Import'}
      action="Import"
      width={980}
      disabled={!path || !name.trim()}
      onClose={onClose}
      onSubmit={() => api.datasets.import.mutate({ path, name, options, terms }).then(showJob)}
    >
      <Group align="flex-start" wrap="nowrap">
        <Stack gap="sm" flex={1}>
          <PathField
            label="Folder or file"
            description="A face database, a folder of photos, a video, or a file of labels such as COCO, CVAT or imglab."
            kinds={['folder', 'file']}
            value={path}
            onChange={setPath}
          />
          <TextInput
            label="Dataset name"
            description={
              again && 'This dataset is in the library: what is new is added, and corrections are kept.'
            }
            readOnly={Boolean(dataset)}
            value={name}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <TextInput
            label="File name pattern"
            placeholder="{subject}_{sequence}_*"
            description="For file names that hold the subject or sequence. Any other {field} becomes metadata."
            value={options.pattern ?? ''}
            onChange={(event) => setOptions({ pattern: event.currentTarget.value })}
          />
          <SchemeField
            placeholder="By the number of points"
            value={options.scheme}
            onChange={(scheme) => setOptions({ scheme })}
          />
          <Group grow align="flex-start" gap="xs">
            <Select
              label="Top-left pixel in the labels"
              placeholder="As is usual for the format"
              clearable
              data={ORIGINS}
              value={options.origin ?? null}
              onChange={(origin) => setOptions({ origin: origin ?? undefined })}
            />
            <OptionalNumber
              label="Frame offset"
              placeholder="0"
              description="Added to each label’s frame number."
              defaultValue={options.frameOffset}
              onChange={(frameOffset) => setOptions({ frameOffset })}
            />
          </Group>
          <TermsField current={dataset?.terms} onChange={setTerms} />
        </Stack>
        <ImportPreview path={path} options={options} />
      </Group>
    </FormDialog>
  );
}
