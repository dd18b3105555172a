import {
  Alert,
  Button,
  Group,
  List,
  Loader,
  SegmentedControl,
  SimpleGrid,
  Switch,
  Text,
  UnstyledButton,
} from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { FrameFilter } from '../../../contracts/library.ts';
import { POSE_CLASSES, type PoseClass } from '../../../core/head-geometry/angles.ts';
import { classesOrNone } from '../../../core/measures/interface/measure.ts';
import { ANGLES, POSE, POSE_CLASS, type Angle } from '../../../core/measures/pose/measure.ts';
import { INCLUDE_SEEN_LABEL } from '../../../core/metrics/seen-counter.ts';
import { sum } from '../../../core/numbers.ts';
import { count, counted } from '../../../core/wording.ts';
import { api, trpc } from '../../api/client.ts';
import { KEEP_LAST } from '../../api/queries.ts';
import { ErrorAlert } from '../../app/layout.tsx';
import { FigureTable, ResultTable, type Cell } from '../../charts/figure-table.tsx';
import { ReportExportDialog } from '../../charts/report-export-dialog.tsx';
import { ReportDialog, openDialog, useLeaveFor } from '../../forms/dialogs.tsx';
import { CheckField } from '../../forms/fields.tsx';
import { ConditionPills } from '../../selection/condition-pills.tsx';
import { EstimateDialog } from '../estimate-dialog.tsx';
import { className } from '../readings.ts';
import { cellFilter } from './cell-filter.ts';

const ALL = 'All methods';
const METHODS = Object.keys(POSE.methods);

/** Occurrence, success, confusion and angle errors of the methods, side by side. */
export default function ScoresDialog(start: { filter: FrameFilter }): ReactElement {
  const leaveFor = useLeaveFor();
  const [filter, setFilter] = useState(start.filter);
  const [shown, setShown] = useState(ALL);
  const [reversed, setReversed] = useState<Angle[]>([]);
  const [includeSeen, setIncludeSeen] = useState(false);
  const request = { filter, reversed, includeSeen, methods: shown === ALL ? undefined : [shown] };
  const { data, error } = useQuery(trpc.poses.scores.queryOptions(request, KEEP_LAST));
  const methods = data?.methods ?? [];
  const lacking = METHODS.find((method) => !methods.some((one) => one.method === method));

  const pick = (method: string, truth: PoseClass, estimate: string): void => {
    const scored = { ...filter, datasetIds: data?.datasetIds ?? filter.datasetIds };
    leaveFor({
      screen: 'library',
      filter: cellFilter(scored, method, truth, estimate, reversed.includes('yaw')),
    });
  };
  const estimate = (): void =>
    openDialog(<EstimateDialog measure={POSE} filter={filter} method={shown === ALL ? lacking : shown} />);
  const save = (): void =>
    openDialog(
      <ReportExportDialog
        title="Export the pose tables"
        newName="pose-report"
        write={(target) => api.poses.exportScores.mutate({ ...request, ...target })}
      />,
    );
  const actions = (
    <>
      <Button variant={data ? 'default' : 'filled'} onClick={estimate}>
        Estimate…
      </Button>
      {data && <Button onClick={save}>Export…</Button>}
    </>
  );
  return (
    <ReportDialog title="Head pose report" width={1000} actions={actions}>
      <Group gap="sm">
        <SegmentedControl aria-label="Methods" data={[ALL, ...METHODS]} value={shown} onChange={setShown} />
        {data && (
          <Text size="sm" fw={600}>
            {counted(data.frames, 'frame')} of {data.datasets.join(', ')}
          </Text>
        )}
        <ConditionPills filter={filter} onChange={setFilter} />
        <Group gap="xs" ml="auto">
          <Switch
            label={INCLUDE_SEEN_LABEL}
            checked={includeSeen}
            onChange={(event) => setIncludeSeen(event.currentTarget.checked)}
          />
          {ANGLES.filter((angle) => methods.some(({ angles }) => angles[angle].count > 0)).map((angle) => (
            <CheckField
              key={angle}
              label={`Reverse true ${angle}`}
              checked={reversed.includes(angle)}
              onChange={(checked) =>
                setReversed(ANGLES.filter((one) => (one === angle ? checked : reversed.includes(one))))
              }
            />
          ))}
        </Group>
      </Group>
      <ErrorAlert error={error} />
      {!data && !error && <Loader m="xl" mx="auto" aria-label="Counting" />}
      {data && (
        <>
          {data.warnings.map((warning) => (
            <Alert key={warning} color="yellow" py={4}>
              {warning}
            </Alert>
          ))}
          <SimpleGrid minColWidth={280} spacing="xl" style={{ alignItems: 'start' }}>
            {data.summaries.map((table) => (
              <ResultTable key={table.name} table={table} />
            ))}
          </SimpleGrid>
          <SimpleGrid cols={2} spacing="xl">
            {(data.withTruth > 0 ? methods : []).map(({ method, confusion }) => (
              <ConfusionMatrix
                key={method}
                caption={`Frames by the class that ${method} gave them`}
                confusion={confusion}
                onPick={(truth, estimated) => pick(method, truth, estimated)}
              />
            ))}
          </SimpleGrid>
          <List size="xs" c="dimmed" className="wraps">
            {data.notes.map((note) => (
              <List.Item key={note}>{note}</List.Item>
            ))}
          </List>
        </>
      )}
    </ReportDialog>
  );
}

const ESTIMATES = classesOrNone(POSE_CLASS);

interface Props {
  caption: string;
  confusion: number[][];
  onPick: (truth: PoseClass, estimate: string) => void;
}

/** A cell is shaded by its share of the row. */
function ConfusionMatrix({ caption, confusion, onPick }: Props): ReactElement {
  const cell = (row: number, estimate: string, column: number): Cell => {
    const truth = POSE_CLASSES[row]!;
    const frames = confusion[row]![column]!;
    const hue = `var(--mantine-color-${row === column ? 'teal' : 'orange'}-6)`;
    const strength = 10 + (40 * frames) / sum(confusion[row]!);
    if (!frames) return { children: 0, ta: 'center', h: 26, c: 'dimmed' };
    return (
      <UnstyledButton
        w="100%"
        h={26}
        display="block"
        ta="center"
        fz="inherit"
        bg={`color-mix(in srgb, ${hue} ${strength}%, transparent)`}
        title={`Show ${counted(frames, 'frame')}: truly ${truth}, estimated ${className(estimate).toLowerCase()}`}
        onClick={() => onPick(truth, estimate)}
      >
        {count(frames)}
      </UnstyledButton>
    );
  };
  return (
    <FigureTable
      caption={caption}
      layout="fixed"
      verticalSpacing={0}
      horizontalSpacing={0}
      withRowBorders={false}
      corner={{ children: 'True class', w: 96 }}
      columns={ESTIMATES.map((name) => ({ children: className(name), ta: 'center', fz: 11, lh: 1.2, pb: 3 }))}
      rows={POSE_CLASSES.map((truth, row) => [
        className(truth),
        ...ESTIMATES.map((estimate, column) => cell(row, estimate, column)),
      ])}
      rowHeading={{ className: 'figures' }}
    />
  );
}
