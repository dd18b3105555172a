import { Group, MultiSelect, Select, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ComponentProps, type ReactElement } from 'react';
import { orAny } from '../../contracts/filter-conditions.ts';
import type { FrameFilter } from '../../contracts/library.ts';
import { counted } from '../../core/wording.ts';
import { trpc, type Subject } from '../api/client.ts';
import { KEEP_LAST, useDatasets, useSubjects } from '../api/queries.ts';
import { FieldRow } from '../forms/fields.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { MoreOptions } from '../forms/more-options.tsx';
import { ConditionPills, type FilterProps } from './condition-pills.tsx';
import { FilterFields } from './filter-fields.tsx';

/** Names alone, unless the subjects come from several datasets. */
export function subjectOptions(subjects: readonly Subject[]): { value: number; label: string }[] {
  const mixed = subjects.some(({ datasetId }) => datasetId !== subjects[0]!.datasetId);
  return subjects.map(({ id, name, dataset }) => ({
    value: id,
    label: mixed && dataset ? `${name} (${dataset})` : name,
  }));
}

interface Props extends FilterProps {
  /** Counts only the frames that have a label, for work that needs one. */
  labelled?: boolean;
}

/** Chooses the frames that a job works on, and says how many they are. */
export function SelectionPicker({ filter, onChange, labelled }: Props): ReactElement {
  const countedFrames = { filter: labelled ? { ...filter, labelled } : filter };
  const datasets = useDatasets();
  const { data: saved = [] } = useQuery(trpc.filters.list.queryOptions());
  const subjects = useSubjects({ datasetIds: filter.datasetIds }) ?? [];
  const { data: frames } = useQuery(trpc.frames.count.queryOptions(countedFrames, KEEP_LAST));
  const { data: people } = useQuery(trpc.subjects.list.queryOptions(countedFrames, KEEP_LAST));
  return (
    <Stack gap="xs" p="xs" className="outlined panel" component="section" aria-label="Frames">
      <Group gap={6} mih={22}>
        <Text size="sm" fw={600} c={frames === 0 ? 'red' : undefined} mr={4} component="output">
          {frames !== undefined && counted(frames, labelled ? 'labelled frame' : 'frame')}
          {people?.length ? ` of ${counted(people.length, 'subject')}` : ''}
        </Text>
        <ConditionPills filter={filter} onChange={onChange} />
      </Group>
      <FieldRow>
        <MultiSelect
          label="Datasets"
          placeholder={filter.datasetIds ? undefined : 'All'}
          data={datasets.map(({ id, name }) => ({ value: id, label: name }))}
          value={filter.datasetIds ?? []}
          onChange={(ids) => onChange({ ...filter, datasetIds: orAny(ids), subjectIds: undefined })}
        />
        <MultiSelect
          label="Subjects"
          placeholder={filter.subjectIds ? undefined : 'All'}
          searchable
          clearable
          limit={500}
          styles={{ pillsList: { maxHeight: 66, overflowY: 'auto' } }}
          data={subjectOptions(subjects)}
          value={filter.subjectIds ?? []}
          onChange={(ids) => onChange({ ...filter, subjectIds: orAny(ids) })}
        />
      </FieldRow>
      <MoreOptions title="Split, tags and other conditions">
        <FilterFields filter={filter} onChange={onChange} />
        {saved.length > 0 && (
          <Select
            label="Use a saved filter"
            data={saved.map(({ name }) => name)}
            value={null}
            onChange={(name) => onChange(saved.find((one) => one.name === name)!.filter)}
          />
        )}
      </MoreOptions>
    </Stack>
  );
}

interface DialogProps extends Omit<ComponentProps<typeof FormDialog>, 'onSubmit'>, Omit<Props, 'onChange'> {
  onSubmit: (filter: FrameFilter) => Promise<unknown>;
}

/** A form that begins with the choice of frames. It opens on `filter`. */
export function SelectionDialog({
  filter: start,
  labelled,
  onSubmit,
  children,
  ...dialog
}: DialogProps): ReactElement {
  const [filter, setFilter] = useState(start);
  return (
    <FormDialog width={560} {...dialog} onSubmit={() => onSubmit(filter)}>
      <SelectionPicker labelled={labelled} filter={filter} onChange={setFilter} />
      {children}
    </FormDialog>
  );
}
