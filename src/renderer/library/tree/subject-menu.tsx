import { Menu } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Mark } from '../../../contracts/library.ts';
import { capitalised, counted } from '../../../core/wording.ts';
import { runAction } from '../../api/actions.ts';
import { api, type Subject } from '../../api/client.ts';
import { DialogItem, openDialog } from '../../forms/dialogs.tsx';
import { AdaptDialog } from '../../models/adapt-dialog.tsx';
import { NextFramesDialog } from '../../review/next-frames-dialog.tsx';
import { MarkDialog, announceMark } from '../dialogs/mark-dialog.tsx';
import { MergeSubjectsDialog, RemoveSubjectDialog } from '../dialogs/subject-dialogs.tsx';
import { markNames } from '../status.tsx';

export function SubjectMenu({ subjects }: { subjects: readonly Subject[] }): ReactElement {
  const only = subjects.length === 1 ? subjects[0] : undefined;
  const target = only ? `subject ${only.name}` : counted(subjects.length, 'subject');
  const excluded = subjects.every((subject) => subject.excluded);
  const put = async (mark: Mark): Promise<void> =>
    announceMark(
      mark,
      'subject',
      await api.subjects.mark.mutate({ subjectIds: subjects.map(({ id }) => id), mark }),
    );
  const ask = (kind: 'tag' | 'group' | 'split'): void =>
    openDialog(<MarkDialog kind={kind} target={target} onMark={put} />);
  return (
    <>
      <Menu.Label maw={260}>{[capitalised(target), ...(only ? markNames(only) : [])].join(' · ')}</Menu.Label>
      {only && <DialogItem dialog={<AdaptDialog subjectId={only.id} />}>Adapt a model…</DialogItem>}
      <DialogItem dialog={<NextFramesDialog filter={{ subjectIds: subjects.map(({ id }) => id) }} />}>
        Suggest frames to correct…
      </DialogItem>
      <Menu.Item onClick={() => ask('tag')}>Tag…</Menu.Item>
      <Menu.Item onClick={() => ask('group')}>Group…</Menu.Item>
      <Menu.Item onClick={() => ask('split')}>Set the split…</Menu.Item>
      <Menu.Item onClick={() => runAction(() => put({ kind: 'excluded', on: !excluded }))}>
        {excluded ? 'Include again' : 'Exclude'}
      </Menu.Item>
      <Menu.Divider />
      <DialogItem dialog={<MergeSubjectsDialog subjects={subjects} target={target} />}>
        Merge into…
      </DialogItem>
      {only && (
        <DialogItem color="red" dialog={<RemoveSubjectDialog subject={only} />}>
          Remove…
        </DialogItem>
      )}
    </>
  );
}
