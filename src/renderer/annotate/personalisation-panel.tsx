import { Group, Switch, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState, type ReactElement } from 'react';
import { count, counted } from '../../core/wording.ts';
import { announce, api, runAction, trpc, type Outputs } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { ErrorAlert, Heading, LinkButton, Note } from '../app/layout.tsx';
import { useStore } from '../app/store.ts';
import { DialogButton } from '../forms/dialogs.tsx';
import { TextField } from '../forms/fields.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { useAnnotate, useEditor, useNavigator } from './controls.tsx';
import type { Editor } from './editor.ts';
import { TIMELINE_RADIUS, type Navigator } from './navigator.ts';

type Personalisation = NonNullable<Outputs['personalisation']['status']>;

/** Requests wait for a pause, so that stepping over frames or holding a key sends none. */
const DEBOUNCE_MS = 100;
const PROGRESS_MS = 200;

interface Props {
  status: { name: string; subjectId: number | null };
  editor: Editor;
}

function KeepModelDialog({ status: { name, subjectId }, editor }: Props): ReactElement {
  const [subjectName, setSubjectName] = useState(name);
  const keep = async (): Promise<void> => {
    const { labels, frame, state } = editor;
    const request = { frameId: frame!.id, model: state.model, ...(subjectId === null && { subjectName }) };
    const kept = await labels.afterSaving(() => api.personalisation.keep.mutate(request));
    announce(`Kept “${kept.name}”. It is listed in Models.`);
    // The frames may have a subject now.
    await labels.load([...labels.state.frames.keys()]);
  };
  return (
    <FormDialog title="Keep the personal model" action="Keep" disabled={!subjectName.trim()} onSubmit={keep}>
      <Text size="sm">
        This adds the model that refits {name} to Models, exactly as it is now. It can then be used for
        tracking, compared, exported and rolled back.
      </Text>
      {subjectId === null && (
        <TextField
          label="Subject"
          description="A personal model belongs to a subject, so the frames are assigned to this one."
          value={subjectName}
          onChange={setSubjectName}
        />
      )}
    </FormDialog>
  );
}

/** The frame on screen, and then the timeline's. Those ahead come first, as a video decodes fastest forwards. */
function visibleFrames({ state: { ids = [], index, frame } }: Navigator): number[] {
  const around = [
    ...ids.slice(index, index + TIMELINE_RADIUS + 1),
    ...ids.slice(Math.max(0, index - TIMELINE_RADIUS), index),
  ];
  return [...new Set([frame!.id, ...around])];
}

/** Says which frames are on screen, so that they are refitted first, and shows the refits as they come. */
function usePersonalisation(): UseQueryResult<Personalisation | null> {
  const { editor } = useAnnotate();
  const { navigator, labels } = editor;
  const place = useNavigator(({ ids, frame }) => ids && frame && `${frame.id} ${frame.subjectId}`);
  const writes = useStore(labels, (state) => state.writes);
  const model = useEditor((state) => state.model);
  const [debounced] = useDebouncedValue(place && model && `${place} ${model}`, DEBOUNCE_MS);
  const [debouncedWrites] = useDebouncedValue(writes, DEBOUNCE_MS);
  const request = (): { frameId: number; model: string } => ({
    frameId: editor.frame!.id,
    model: editor.state.model,
  });
  // This is sent only when the user moves. Otherwise two windows with different models would refit in turn for ever.
  const opened = useQuery({
    queryKey: ['personalisation opened', debounced],
    queryFn: () =>
      api.personalisation.open.mutate({ ...request(), visible: visibleFrames(navigator) }).then(() => true),
    enabled: Boolean(debounced),
    staleTime: 'static',
    gcTime: 0,
  });
  const status = useQuery({
    queryKey: ['personalisation', debounced, debouncedWrites],
    queryFn: () => api.personalisation.status.query(request()),
    enabled: opened.isFetched,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => Boolean(state.data?.waiting) && PROGRESS_MS,
    gcTime: 0,
  });
  const { dataUpdatedAt } = status;
  useEffect(() => {
    // The window reports a lost connection.
    if (dataUpdatedAt) navigator.reload().catch(() => {});
  }, [navigator, dataUpdatedAt]);
  return status;
}

function Corrections({ corrections }: Pick<Personalisation, 'corrections'>): ReactElement {
  const { editor } = useAnnotate();
  return (
    <ul className="corrections" aria-label="Corrections">
      {corrections.map(({ refusal, ...frame }) => (
        <li key={frame.id} className="wraps">
          <LinkButton onClick={() => editor.run(() => editor.navigator.visit(frame.id))}>
            {frameName(frame)}
          </LinkButton>
          {refusal && (
            <Text inherit c="dimmed">
              Not used. {refusal}
            </Text>
          )}
        </li>
      ))}
    </ul>
  );
}

function refitsText({ refitted, waiting }: Personalisation): string {
  // Until refitting ends, `refitted` includes the refits of the previous model, so it is not shown.
  if (waiting > 0) return `Refitting: ${counted(waiting, 'frame')} to go…`;
  return refitted > 0 ? `${counted(refitted, 'other frame')} refitted.` : '';
}

function Progress({ status }: { status: Personalisation }): ReactElement {
  const { editor } = useAnnotate();
  const { name, subjectId, checked, corrections, keepable, fault } = status;
  const used = corrections.filter(({ refusal }) => !refusal).length;
  const whom = subjectId === null ? name : `subject ${name}`;
  const sample = checked > used ? `${count(used)} of ${counted(checked, 'frame')}` : counted(used, 'frame');
  return (
    <>
      <Text component="output" size="xs" className="wraps" c={used > 0 ? undefined : 'dimmed'}>
        {used > 0
          ? `Adapted to ${whom} on ${sample}. ${refitsText(status)}`
          : `Correct or approve a frame, and the model adapts to ${whom} and refits the other frames.`}
      </Text>
      <ErrorAlert error={fault} />
      {corrections.length > 0 && <Corrections corrections={corrections} />}
      {keepable && (
        <DialogButton variant="default" dialog={<KeepModelDialog status={status} editor={editor} />}>
          Keep as a model…
        </DialogButton>
      )}
    </>
  );
}

export function PersonalisationPanel(): ReactElement {
  const { data: learning } = useQuery(trpc.personalisation.learning.queryOptions());
  const { data: status, error } = usePersonalisation();
  return (
    <section className="section" aria-label="Learning">
      <Group gap={0} wrap="nowrap">
        <Heading>Learning</Heading>
        <Switch
          size="xs"
          aria-label="Learn from corrections"
          checked={learning ?? true}
          onChange={({ currentTarget }) => {
            const on = currentTarget.checked;
            runAction(() => api.personalisation.setLearning.mutate({ on }));
            currentTarget.blur();
          }}
        />
      </Group>
      <ErrorAlert error={error} />
      {learning && status && <Progress status={status} />}
      {learning && status === null && (
        <Note>
          This frame has no subject, video or sequence, so no model can be personalised on it. Assign one
          person’s frames to a subject in the library.
        </Note>
      )}
    </section>
  );
}
