import { Group, Select } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { CropParams, ExportFormat } from '../../../contracts/export.ts';
import type { FrameFilter } from '../../../contracts/library.ts';
import type { PoseMethod } from '../../../contracts/pose-job.ts';
import { api, trpc } from '../../api/client.ts';
import { useStudio } from '../../app/studio.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { OptionalNumber } from '../../forms/optional-number.tsx';
import { OverwriteField } from '../../forms/overwrite-field.tsx';
import { PathField } from '../../forms/path-field.tsx';
import { MethodSelect } from '../../measures/method-select.tsx';
import { SelectionPicker } from '../../selection/selection-picker.tsx';

type Format = ExportFormat | CropParams['kind'] | 'poses';

/** A name with no extension is a folder's. */
const FORMATS: Record<Format, { label: string; name: string }> = {
  pts: { label: '.pts files', name: 'pts' },
  ljson: { label: 'menpo LJSON files', name: 'ljson' },
  imglab: { label: 'dlib imglab XML', name: 'imglab.xml' },
  coco: { label: 'COCO keypoints', name: 'coco.json' },
  cvat: { label: 'CVAT XML', name: 'cvat.xml' },
  csv: { label: 'OpenFace-style CSV', name: 'landmarks.csv' },
  poses: { label: 'Head poses (CSV)', name: 'poses.csv' },
  faces: { label: 'Aligned face crops', name: 'faces' },
  eyes: { label: 'Normalised eye crops', name: 'eyes' },
};

export function ExportDialog(start: { filter: FrameFilter; runId?: number }): ReactElement {
  const { showJob } = useStudio();
  const { data: runs = [] } = useQuery(trpc.runs.list.queryOptions());
  const [filter, setFilter] = useState(start.filter);
  const [runId, setRunId] = useState(start.runId);
  const [format, setFormat] = useState<Format>('pts');
  const [size, setSize] = useState<number>();
  const [method, setMethod] = useState<PoseMethod>(start.filter.pose?.method ?? 'auto');
  const [out, setOut] = useState('');
  const [overwrite, setOverwrite] = useState(false);
  const crops = format === 'faces' || format === 'eyes';
  const { name } = FORMATS[format];

  const changeFormat = (next: Format): void => {
    setFormat(next);
    if (out.endsWith(`/${name}`)) setOut(out.slice(0, -name.length) + FORMATS[next].name);
  };
  const submit = async (): Promise<void> => {
    const request = { filter, runId, out, overwrite };
    if (format === 'poses') return showJob(await api.poses.export.mutate({ filter, method, out, overwrite }));
    showJob(
      await (crops
        ? api.frames.exportCrops.mutate({ ...request, kind: format, size })
        : api.frames.export.mutate({ ...request, format })),
    );
  };
  return (
    <FormDialog title="Export" action="Export" width={580} disabled={!out} onSubmit={submit}>
      <SelectionPicker filter={filter} onChange={setFilter} />
      <Group grow gap="xs">
        {format === 'poses' ? (
          <MethodSelect label="Pose estimated by" value={method} onChange={setMethod} />
        ) : (
          <Select
            label="Landmarks from"
            allowDeselect={false}
            data={[
              { value: 0, label: 'The labels' },
              ...runs.map((run) => ({ value: run.id, label: `Run: ${run.name}` })),
            ]}
            value={runId ?? 0}
            onChange={(id) => setRunId(id || undefined)}
          />
        )}
        <Select
          label="Format"
          allowDeselect={false}
          data={Object.entries(FORMATS).map(([value, { label }]) => ({ value: value as Format, label }))}
          value={format}
          onChange={(next) => changeFormat(next!)}
        />
        {crops && (
          <OptionalNumber
            label="Crop width in pixels"
            placeholder="Default"
            min={8}
            max={2048}
            defaultValue={size}
            onChange={setSize}
          />
        )}
      </Group>
      <PathField
        label={name.includes('.') ? 'File to write' : 'Folder to write'}
        kinds={['folder']}
        newName={name}
        value={out}
        onChange={setOut}
      />
      <OverwriteField value={overwrite} onChange={setOverwrite} />
    </FormDialog>
  );
}
