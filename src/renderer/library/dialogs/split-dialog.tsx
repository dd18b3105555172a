import { useState, type ReactElement } from 'react';
import { Alert, Button, Group, Table, Text } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import type { FrameFilter } from '../../../contracts/library.ts';
import { api, type Outputs } from '../../api/client.ts';
import { capitalised, count, counted } from '../../app/format.ts';
import { useDialog, type DialogProps } from '../../forms/dialogs.tsx';
import { FormDialog } from '../../forms/form-dialog.tsx';
import { OptionalNumber } from '../../forms/optional-number.tsx';
import { ReportDialog } from '../../forms/report-dialog.tsx';
import { TrainDialog } from '../../models/train-dialog.tsx';
import { SelectionPicker } from '../../selection/selection-picker.tsx';

const SHARES = { train: 80, validation: 0, test: 20 };

function SplitReport({
  report,
  filter,
  onClose,
}: DialogProps & { report: Outputs['subjects']['split']; filter: FrameFilter }): ReactElement {
  const open = useDialog();
  const train = (): void =>
    open((dialog) => <TrainDialog {...dialog} filter={{ ...filter, splits: ['train'] }} />);
  const body = report.splits.map(({ name, subjects, frames }) => [name, count(subjects), count(frames)]);
  return (
    <ReportDialog
      title="The subjects are split"
      width={420}
      onClose={onClose}
      actions={
        body.some(([name]) => name === 'train') && <Button onClick={train}>Train on the train split</Button>
      }
    >
      <Table data={{ head: ['Split', 'Subjects', 'Frames'], body }} />
      {report.withoutSubject > 0 && (
        <Alert color="yellow">
          With no subject named, {counted(report.withoutSubject, 'frame')} went by sequence or file, so one
          person may be in several splits.
        </Alert>
      )}
    </ReportDialog>
  );
}

export function SplitDialog({ onClose, ...start }: DialogProps & { filter: FrameFilter }): ReactElement {
  const open = useDialog();
  const [filter, setFilter] = useState(start.filter);
  const [shares, setShares] = useSetState(SHARES);
  const [seed, setSeed] = useState<number>();
  const submit = async (): Promise<void> => {
    const wanted = Object.fromEntries(Object.entries(shares).filter(([, share]) => share > 0));
    const report = await api.subjects.split.mutate({ filter, shares: wanted, seed });
    open((dialog) => <SplitReport {...dialog} report={report} filter={filter} />);
  };
  return (
    <FormDialog title="Split by subject" action="Split" width={560} onClose={onClose} onSubmit={submit}>
      <Text size="sm">
        All frames of a subject go to one split, so a model can be scored on people it has never seen. This
        replaces the splits that they are in.
      </Text>
      <SelectionPicker filter={filter} onChange={setFilter} />
      <Group grow gap="xs">
        {Object.entries(SHARES).map(([name, share]) => (
          <OptionalNumber
            key={name}
            label={`${capitalised(name)} share`}
            min={0}
            defaultValue={share}
            onChange={(next = 0) => setShares({ [name]: next })}
          />
        ))}
        <OptionalNumber label="Seed" placeholder="1" min={0} onChange={setSeed} />
      </Group>
    </FormDialog>
  );
}
