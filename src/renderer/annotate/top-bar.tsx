import { Alert, Badge, Button, Group, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconCloudOff,
  IconKeyboard,
  IconLayoutGrid,
} from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { counted } from '../../core/wording.ts';
import { api } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { useStore } from '../app/store.ts';
import { StatusBadge } from '../library/status.tsx';
import { actions } from './actions/index.ts';
import { CommandMenu } from './command-list.tsx';
import { ActionButton, ActionIconButton, useAnnotate, useNavigator } from './controls.tsx';

function FrameTitle(): ReactElement | undefined {
  const frame = useNavigator((state) => state.frame);
  return (
    frame && (
      <>
        <Text size="sm" fw={600} truncate title={frameName(frame)}>
          {frameName(frame)}
        </Text>
        {frame.refitId ? (
          <Badge
            color="grape"
            variant="outline"
            flex="none"
            title="This was predicted by a model that was personalised on your corrections."
          >
            Refitted
          </Badge>
        ) : frame.partlyCorrected ? (
          <Badge
            color="grape"
            flex="none"
            title="It counts as predicted until each face is corrected, or you approve it"
          >
            Partly corrected
          </Badge>
        ) : (
          <StatusBadge status={frame.status} />
        )}
      </>
    )
  );
}

function SaveState(): ReactElement {
  const state = useStore(useAnnotate().editor.labels.unsaved, ({ error, pending }) =>
    error ? 'Not saved' : pending.length > 0 ? 'Saving…' : 'Saved',
  );
  return (
    <Text
      component="output"
      aria-label="Saving"
      size="xs"
      c={state === 'Not saved' ? 'red' : 'dimmed'}
      ml="auto"
      className="figures"
    >
      {state}
    </Text>
  );
}

function UndoButtons(): ReactElement {
  const writes = useStore(useAnnotate().editor.labels, (state) => state.writes);
  const { data: titles } = useQuery({
    queryKey: ['undo-titles', writes],
    queryFn: () => api.editing.undoTitles.query(),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <>
      <ActionIconButton action={actions.undo} icon={IconArrowBackUp} about={titles?.undo} />
      <ActionIconButton action={actions.redo} icon={IconArrowForwardUp} about={titles?.redo} />
    </>
  );
}

export function TopBar(): ReactElement {
  return (
    <div className="bar">
      <ActionIconButton action={actions.leave} icon={IconLayoutGrid} />
      <FrameTitle />
      <SaveState />
      <Group gap={0} wrap="nowrap">
        <UndoButtons />
        <ActionIconButton action={actions.shortcuts} icon={IconKeyboard} />
        <CommandMenu />
      </Group>
      <ActionButton action={actions.approveAndNext} variant="filled" color="teal.9">
        Approve
      </ActionButton>
    </div>
  );
}

export function Warnings(): ReactElement {
  const { editor, confirm } = useAnnotate();
  const { labels } = editor;
  const error = useStore(labels.unsaved, (state) => state.error);
  const unsaved = useStore(labels.unsaved, (state) =>
    state.error ? counted(state.pending.length, 'edit') : '',
  );
  const changed = useNavigator(({ frame }) => frame?.changed);
  const discard = (): void =>
    confirm('Discard unsaved edits?', `${unsaved} will be lost.`, 'Discard', () =>
      editor.run(() => labels.discard()),
    );
  return (
    <>
      {error && (
        <Alert color="red" radius={0} flex="none" icon={<IconCloudOff size={18} />}>
          <Group gap="xs" wrap="nowrap">
            <Text inherit flex={1} className="wraps">
              {unsaved} not saved yet. Lineament keeps trying. {error}
            </Text>
            <Button size="compact-xs" flex="none" color="red.9" onClick={() => void labels.unsaved.send()}>
              Try now
            </Button>
            <Button size="compact-xs" flex="none" variant="default" onClick={discard}>
              Discard…
            </Button>
          </Group>
        </Alert>
      )}
      {changed && (
        <Alert color="orange" radius={0} flex="none">
          The image has changed since it was labelled. Check the points, then approve or correct them.
        </Alert>
      )}
    </>
  );
}
