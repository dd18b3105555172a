import { Button, Menu } from '@mantine/core';
import { IconChevronDown } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import type { FrameFilter, Mark } from '../../contracts/library.ts';
import { count, counted } from '../../core/wording.ts';
import { announce, api, runAction } from '../api/client.ts';
import { DialogButton, DialogItem, openDialog } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { MeasureItems } from '../measures/menu-items.tsx';
import { AdaptDialog } from '../models/adapt-dialog.tsx';
import { PersonaliseDialog } from '../models/personalise-dialog.tsx';
import { TrackDialog } from '../models/track-dialog.tsx';
import { TrainDialog } from '../models/train-dialog.tsx';
import { AuditDialog } from '../review/audit-dialogs.tsx';
import { NextFramesDialog } from '../review/next-frames-dialogs.tsx';
import { AcceptDialog } from './dialogs/accept-dialog.tsx';
import { CheckDialog, DuplicateSearchDialog } from './dialogs/check-dialogs.tsx';
import { ExportDialog } from './dialogs/export-dialog.tsx';
import { MarkDialog, announceMark } from './dialogs/mark-dialog.tsx';
import { SplitDialog } from './dialogs/split-dialog.tsx';
import { ReassignDialog } from './dialogs/subject-dialogs.tsx';

interface Props {
  filter: FrameFilter;
  frames: number;
  /** Whether they were picked by hand, or are all that the filter shows. */
  picked: boolean;
}

export function FrameActions({ filter, frames, picked }: Props): ReactElement {
  const these = counted(frames, 'frame');

  /** Frames that were selected by hand change at once. A whole filter asks first, as it may hold unseen frames. */
  const change = (verb: string, effect: string, run: () => Promise<unknown>, asks = !picked): void => {
    if (!asks) return runAction(run);
    openDialog(<FormDialog title={`${verb} ${these}?`} action={verb} onSubmit={run} intro={effect} />);
  };
  const approve = async (): Promise<void> => {
    const approved = await api.labels.approve.mutate({ filter });
    const rest = approved < frames ? ` The rest were approved already, or have nothing to approve.` : '';
    announce(`Approved ${counted(approved, 'label')}.${rest}`);
  };
  /** A range of picked frames, too, may hold predictions that were never on screen. */
  const askToApprove = async (): Promise<void> => {
    const statuses = filter.statuses?.length ? filter.statuses : ['predicted'];
    const predicted = statuses.includes('predicted')
      ? await api.frames.count.query({ filter: { ...filter, statuses: ['predicted'] } })
      : 0;
    const effect = 'Their labels are marked as checked by you, as they are.';
    const warning = `${counted(predicted, 'unchecked prediction')} will then be trained on and scored against.`;
    if (predicted > 0 && frames > 1) change('Approve', `${effect} ${warning}`, approve, true);
    else change('Approve', effect, approve);
  };
  const put = async (mark: Mark): Promise<void> =>
    announceMark(mark, 'frame', await api.frames.mark.mutate({ filter, mark }));
  const exclude = (on: boolean): Promise<void> => put({ kind: 'excluded', on });
  const mark = (kind: 'tag' | 'group'): void =>
    openDialog(<MarkDialog kind={kind} target={these} onMark={put} />);

  return (
    <Menu>
      <Menu.Target>
        <Button variant="default" disabled={frames === 0} rightSection={<IconChevronDown size={14} />}>
          {picked ? `Actions on ${count(frames)}` : 'Actions'}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{picked ? `${these} selected` : `All ${these} shown`}</Menu.Label>
        <Menu.Item onClick={() => runAction(askToApprove)}>Approve</Menu.Item>
        <DialogItem dialog={<AcceptDialog filter={filter} target={these} />}>Label from a run…</DialogItem>
        <Menu.Item onClick={() => mark('tag')}>Tag…</Menu.Item>
        <Menu.Item onClick={() => mark('group')}>Group…</Menu.Item>
        <DialogItem dialog={<ReassignDialog filter={filter} target={these} />}>
          Assign to a subject…
        </DialogItem>
        {filter.excluded !== 'only' && (
          <Menu.Item
            onClick={() =>
              change(
                'Exclude',
                'They are hidden, and left out of training, runs and exports. The filter can show them again.',
                () => exclude(true),
              )
            }
          >
            Exclude
          </Menu.Item>
        )}
        {(filter.excluded ?? 'hide') !== 'hide' && (
          <Menu.Item
            onClick={() =>
              change('Include', 'They are used again, even if their subject is excluded.', () =>
                exclude(false),
              )
            }
          >
            Include again
          </Menu.Item>
        )}
        <Menu.Divider />
        <DialogItem dialog={<SplitDialog filter={filter} />}>Split by subject…</DialogItem>
        <DialogItem dialog={<NextFramesDialog filter={filter} />}>Suggest frames to correct…</DialogItem>
        <DialogItem dialog={<AuditDialog filter={filter} />}>Audit labels…</DialogItem>
        <MeasureItems filter={filter} />
        <DialogItem dialog={<DuplicateSearchDialog filter={filter} />}>Find duplicates…</DialogItem>
        <DialogItem dialog={<CheckDialog filter={filter} />}>Check source files…</DialogItem>
        <Menu.Divider />
        <DialogItem dialog={<ExportDialog filter={filter} />}>Export…</DialogItem>
      </Menu.Dropdown>
    </Menu>
  );
}

/** Starts a model's work from some frames of the library. */
export function ModelActions({ filter }: { filter: FrameFilter }): ReactElement {
  const subjectId = filter.subjectIds?.length === 1 ? filter.subjectIds[0] : undefined;
  return (
    <>
      <DialogButton variant="light" dialog={<TrainDialog filter={filter} />}>
        Train…
      </DialogButton>
      <DialogButton variant="light" dialog={<AdaptDialog subjectId={subjectId} />}>
        Adapt…
      </DialogButton>
      {!subjectId && (
        <DialogButton
          variant="light"
          // A narrow window has no room for it. Models offers it too.
          visibleFrom="lg"
          dialog={<PersonaliseDialog filter={filter} />}
        >
          Personalise all…
        </DialogButton>
      )}
      <DialogButton variant="light" dialog={<TrackDialog filter={filter} />}>
        Track…
      </DialogButton>
    </>
  );
}
