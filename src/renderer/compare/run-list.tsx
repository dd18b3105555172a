import type { ReactElement } from 'react';
import { Checkbox, Menu } from '@mantine/core';
import { api, type Run } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Heading } from '../app/facts.tsx';
import { counted, moment } from '../app/format.ts';
import { MAX_RUNS } from '../canvas/looks.ts';
import { MarkerIcon } from '../canvas/marker-icon.tsx';
import type { Look } from '../canvas/markers.ts';
import { useDialog } from '../forms/dialogs.tsx';
import { RemoveItem, RenameItem } from '../forms/menu-items.tsx';
import { MoreMenu } from '../forms/more-menu.tsx';
import { ExportDialog } from '../library/dialogs/export-dialog.tsx';
import { acceptRun } from '../models/accept-run.ts';

export function runKind({ adaptive }: Run): string {
  return adaptive ? 'Adaptive' : 'SDM';
}

function RunMenu({ run }: { run: Run }): ReactElement {
  const open = useDialog();
  const act = useAction();
  const { id: runId, name, recipe } = run;
  return (
    <MoreMenu about={name}>
      <Menu.Label>
        {run.author}, {moment(run.createdAt)}
      </Menu.Label>
      {/* Its frames' statuses may have changed since. */}
      <Menu.Item
        onClick={() =>
          open((dialog) => (
            <ExportDialog {...dialog} runId={runId} filter={{ ...recipe.filter, statuses: undefined }} />
          ))
        }
      >
        Export…
      </Menu.Item>
      <Menu.Item onClick={() => act(() => acceptRun(runId))}>Label the unlabelled frames with it</Menu.Item>
      <RenameItem name={name} onRename={(next) => api.runs.rename.mutate({ runId, name: next })} />
      <RemoveItem name={name} onRemove={() => api.runs.remove.mutate({ runId })}>
        Its predictions are deleted. Labels stay, even those taken from it.
      </RemoveItem>
    </MoreMenu>
  );
}

interface Props {
  runs: readonly Run[];
  chosen: readonly Run[];
  looks: readonly Look[];
  onChange: (chosen: Run[]) => void;
}

export function RunList({ runs, chosen, looks, onChange }: Props): ReactElement {
  return (
    <nav className="side" aria-label="Runs">
      <div className="bar">
        <Heading>Runs</Heading>
      </div>
      <div className="scrolls">
        {runs.map((run) => {
          const look = looks[chosen.indexOf(run)];
          return (
            <div key={run.id} className="item" data-active={Boolean(look)}>
              <Checkbox
                className="wraps"
                flex={1}
                py={7}
                label={run.name}
                description={`${runKind(run)} · ${counted(run.frames, 'frame')}${run.complete ? '' : ' so far'}`}
                checked={Boolean(look)}
                disabled={!look && chosen.length >= MAX_RUNS}
                onChange={() => onChange(look ? chosen.filter((other) => other !== run) : [...chosen, run])}
              />
              {look && <MarkerIcon {...look} />}
              <RunMenu run={run} />
            </div>
          );
        })}
      </div>
    </nav>
  );
}
