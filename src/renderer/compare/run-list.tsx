import { Button, Checkbox, Group, Menu, Stack, Switch, Text } from '@mantine/core';
import { IconFileImport, IconFilter, IconUsers } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { runKind } from '../../core/metrics/scores.ts';
import { INCLUDE_SEEN_LABEL } from '../../core/metrics/seen-counter.ts';
import { MAX_RUNS } from '../../core/report/marker-styles.ts';
import { count, counted } from '../../core/wording.ts';
import { api, runAction, type Run } from '../api/client.ts';
import { formatDateTime } from '../app/format.ts';
import { SideList } from '../app/side-list.tsx';
import { MarkerIcon } from '../canvas/markers.tsx';
import { MoreMenu } from '../forms/buttons.tsx';
import { DialogItem, openDialog } from '../forms/dialogs.tsx';
import { RemoveItem, RenameItem } from '../forms/prompts.tsx';
import { acceptRun } from '../library/dialogs/accept-dialog.tsx';
import { ExportDialog } from '../library/dialogs/export-dialog.tsx';
import { RunDialog } from '../models/run-dialog.tsx';
import { ConditionPills, RemovablePill } from '../selection/condition-pills.tsx';
import { SelectionDialog } from '../selection/selection-picker.tsx';
import { legendOf, methodName, withRun, type ComparisonProps } from './compare-state.ts';
import { ResultsDialog } from './dialogs.tsx';

function RunMenu({ run, onBaseline }: { run: Run; onBaseline: (() => void) | undefined }): ReactElement {
  const { id: runId, name, recipe } = run;
  return (
    <MoreMenu about={name}>
      <Menu.Label>
        {run.author}, {formatDateTime(run.createdAt)}
      </Menu.Label>
      {onBaseline && <Menu.Item onClick={onBaseline}>Take differences from this run</Menu.Item>}
      <DialogItem dialog={<RunDialog run={run} />}>Details, and run again…</DialogItem>
      {/* Its frames' statuses may have changed since. */}
      <DialogItem dialog={<ExportDialog runId={runId} filter={{ ...recipe.filter, statuses: undefined }} />}>
        Export…
      </DialogItem>
      <Menu.Item onClick={() => runAction(() => acceptRun(runId))}>
        Label the unlabelled frames with it
      </Menu.Item>
      <RenameItem name={name} onRename={(next) => api.runs.rename.mutate({ runId, name: next })} />
      <RemoveItem name={name} onRemove={() => api.runs.remove.mutate({ runId })}>
        Its predictions are deleted. Labels stay, even those taken from it.
      </RemoveItem>
    </MoreMenu>
  );
}

function progressText({ frames, total, complete }: Run): string {
  if (complete) return counted(frames, 'frame');
  return total === null
    ? `${counted(frames, 'frame')} so far`
    : `${count(frames)} of ${counted(total, 'frame')}`;
}

interface Props extends Pick<ComparisonProps, 'request' | 'change'> {
  runs: readonly Run[];
  chosen: readonly Run[];
  onChoose: (chosen: Run[]) => void;
  onPeople: () => void;
}

const ACTION_BUTTON = { variant: 'subtle', color: 'gray', justify: 'flex-start', fw: 500, px: 6 };

export function RunList({ runs, chosen, request, change, onChoose, onPeople }: Props): ReactElement {
  const { authors, filter, includeSeen } = request;
  const onFilter = (next: FrameFilter): void => change({ filter: next });
  const legend = legendOf(chosen.map((run) => ({ name: run.name, kind: runKind(run), run })));
  const row = (run: Run): ReactElement => {
    const place = chosen.indexOf(run);
    const entry = legend[place];
    const others = chosen.filter((other) => other !== run);
    const kind = entry && !run.recipe.importedFrom ? entry.short : methodName({ kind: runKind(run), run });
    return (
      <div key={run.id} className="item" data-active={Boolean(entry)}>
        <Checkbox
          className="wraps"
          flex={1}
          py={7}
          label={run.name}
          description={`${kind} · ${progressText(run)}`}
          checked={Boolean(entry)}
          disabled={!entry && chosen.length >= MAX_RUNS}
          onChange={() => onChoose(entry ? others : withRun(chosen, run))}
        />
        {entry && <MarkerIcon {...entry.markerStyle} />}
        <RunMenu run={run} onBaseline={place > 0 ? () => onChoose([run, ...others]) : undefined} />
      </div>
    );
  };
  return (
    <SideList title="Runs" style={{ width: 220 }}>
      <div className="scrolls">{runs.map(row)}</div>
      <Stack gap={0} p={6} className="ruled">
        <Button
          {...ACTION_BUTTON}
          leftSection={<IconFileImport size={15} />}
          onClick={() => openDialog(<ResultsDialog />)}
        >
          Import results…
        </Button>
        <Button {...ACTION_BUTTON} leftSection={<IconUsers size={15} />} onClick={onPeople}>
          Two people’s labels…
        </Button>
        {authors && (
          <Text size="xs" className="item wraps" data-active py={4}>
            {authors[1]} against {authors[0]}
          </Text>
        )}
        <Button
          {...ACTION_BUTTON}
          leftSection={<IconFilter size={15} />}
          onClick={() =>
            openDialog(
              <SelectionDialog
                labelled
                title="Frames to compare on"
                action="Compare"
                width={580}
                filter={filter}
                onSubmit={async (next) => onFilter(next)}
              />,
            )
          }
        >
          Only some frames…
        </Button>
        <Group gap={4} px={6}>
          {(filter.datasetIds ?? filter.subjectIds) && (
            <RemovablePill
              label="Use all datasets and subjects"
              text={
                filter.subjectIds
                  ? counted(filter.subjectIds.length, 'subject')
                  : counted(filter.datasetIds!.length, 'dataset')
              }
              onRemove={() => onFilter({ ...filter, datasetIds: undefined, subjectIds: undefined })}
            />
          )}
          <ConditionPills filter={filter} onChange={onFilter} />
        </Group>
        {!authors && (
          <Switch
            p={6}
            size="xs"
            label={INCLUDE_SEEN_LABEL}
            checked={includeSeen}
            onChange={(event) => change({ includeSeen: event.currentTarget.checked })}
          />
        )}
      </Stack>
    </SideList>
  );
}
