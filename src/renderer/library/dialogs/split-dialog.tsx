import { Alert, Button, Group, Table, Text } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { useRef, useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../../contracts/library.ts';
import { sum } from '../../../core/numbers.ts';
import { capitalised, count, counted } from '../../../core/wording.ts';
import { api, type Outputs } from '../../api/client.ts';
import { Note } from '../../app/layout.tsx';
import { ReportDialog, openDialog, useCloseDialog } from '../../forms/dialogs.tsx';
import { CheckField } from '../../forms/fields.tsx';
import { OptionalNumber } from '../../forms/optional-number.tsx';
import { stateText } from '../../jobs/job-status.tsx';
import { isActive, useJobs } from '../../jobs/use-jobs.ts';
import { TrainDialog } from '../../models/train-dialog.tsx';
import { SelectionDialog } from '../../selection/selection-picker.tsx';

const SHARES = { train: 80, validation: 0, test: 20 };

function SplitReport({
  report,
  filter,
}: {
  report: Outputs['subjects']['split'];
  filter: FrameFilter;
}): ReactElement {
  const train = (): void => openDialog(<TrainDialog filter={{ ...filter, splits: ['train'] }} />);
  const body = report.splits.map(({ name, subjects, frames }) => [name, count(subjects), count(frames)]);
  return (
    <ReportDialog
      title="The subjects are split"
      width={420}
      actions={
        body.some(([name]) => name === 'train') && <Button onClick={train}>Train on the train split</Button>
      }
    >
      <Table data={{ head: ['Split', 'Subjects', 'Frames'], body }} />
      {report.notes.map((note) => (
        <Text key={note} size="sm">
          {note}
        </Text>
      ))}
      {report.withoutSubject > 0 && (
        <Alert color="yellow">
          With no subject named, {counted(report.withoutSubject, 'frame')} were split by sequence or file, so
          one person may be in several splits.
        </Alert>
      )}
    </ReportDialog>
  );
}

export function SplitDialog(start: { filter: FrameFilter }): ReactElement {
  const close = useCloseDialog();
  const [shares, setShares] = useSetState(SHARES);
  const [seed, setSeed] = useState<number>();
  const [{ again, quick }, setChoices] = useSetState({ again: false, quick: false });
  const cancellation = useRef<AbortController>(undefined);
  const check = useJobs().find((job) => job.kind === 'check' && isActive(job));
  const whole = sum(Object.values(shares));
  const cancel = (): void => {
    cancellation.current?.abort();
    close();
  };
  const submit = async (filter: FrameFilter): Promise<void> => {
    const wanted = Object.fromEntries(Object.entries(shares).filter(([, share]) => share > 0));
    const { signal } = (cancellation.current = new AbortController());
    const report = await api.subjects.split.mutate(
      { filter, shares: wanted, seed, again, quick },
      { signal },
    );
    openDialog(<SplitReport report={report} filter={filter} />);
  };
  return (
    <SelectionDialog
      filter={start.filter}
      title="Split by subject"
      action="Split"
      disabled={whole === 0}
      onClose={cancel}
      onSubmit={submit}
      intro="All frames of a subject go to one split, so a model can be scored on people it has never seen. Subjects who share a picture go together, and subjects who already have a split keep it."
    >
      <Group grow gap="xs">
        {Object.entries(SHARES).map(([name, share]) => (
          <OptionalNumber
            key={name}
            label={`${capitalised(name)} share`}
            min={0}
            allowDecimal
            description={`${whole && Number(((100 * shares[name as keyof typeof SHARES]) / whole).toFixed(1))}% of the subjects`}
            defaultValue={share}
            onChange={(next = 0) => setShares({ [name]: next })}
          />
        ))}
        <OptionalNumber
          label="Seed"
          description="It fixes the random choice."
          placeholder="1"
          min={0}
          onChange={setSeed}
        />
      </Group>
      <CheckField
        label="Also reassign subjects who already have a split"
        description="Models that were trained before may then have seen the test subjects."
        checked={again}
        onChange={(checked) => setChoices({ again: checked })}
      />
      <CheckField
        label="Skip the search for near-duplicate pictures"
        description="This is quicker in a large library, but only identical files are then sure to stay together."
        checked={quick}
        onChange={(checked) => setChoices({ quick: checked })}
      />
      {check && (
        <Note>
          {check.title}: {stateText(check)}
        </Note>
      )}
    </SelectionDialog>
  );
}
