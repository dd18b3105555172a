import { useEffect, type ReactElement } from 'react';
import { Anchor, Button, Group, Switch, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, type Outputs } from '../api/client.ts';
import { Heading } from '../app/facts.tsx';
import { count, counted, frameName } from '../app/format.ts';
import { useDialog } from '../forms/dialogs.tsx';
import { Problem } from '../forms/problem.tsx';
import { useDesk, useEditor } from './desk.tsx';
import { KeepDialog } from './keep-dialog.tsx';
import { REACH, type Navigator } from './navigator.ts';
import { useStore } from './store.ts';

export type Teaching = NonNullable<Outputs['editing']['teach']>;

/** Frames that are only stepped over, and the steps of a held key, are not worth an update each. */
const SETTLE_MS = 100;
const PROGRESS_MS = 200;

/** The frame on screen, then the timeline's: first those ahead, as a video decodes best that way. */
function visibleFrames({ state: { ids = [], index, frame } }: Navigator): number[] {
  const around = [...ids.slice(index, index + REACH + 1), ...ids.slice(Math.max(0, index - REACH), index)];
  return [...new Set([frame!.id, ...around])];
}

/** Tells the library of each saved edit and each new frame, and shows the refits as they come. */
function useTeaching(): { teaching: Teaching | null | undefined; error: Error | null } {
  const { editor } = useDesk();
  const { navigator, labels } = editor;
  const frameId = useStore(navigator, ({ frame }) => frame?.id);
  const listed = useStore(navigator, ({ ids }) => ids !== undefined);
  const writes = useStore(labels, (state) => state.writes);
  const settings = useEditor(({ model, teach }) => `${teach} ${model}`);
  const [settled] = useDebouncedValue(listed && frameId && `${frameId} ${writes} ${settings}`, SETTLE_MS);
  const { data, error, dataUpdatedAt } = useQuery({
    queryKey: ['teaching', settled],
    queryFn() {
      const { model, teach } = editor.state;
      return api.editing.teach.mutate({
        frameId: editor.frame!.id,
        model,
        teach,
        visible: visibleFrames(navigator),
      });
    },
    enabled: Boolean(settled),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => Boolean(state.data?.waiting) && PROGRESS_MS,
    // Were it asked again at each change of the library, two windows with different models would refit in turn for ever.
    staleTime: 'static',
    gcTime: 0,
  });
  useEffect(() => {
    // The window reports a lost connection.
    if (data && dataUpdatedAt) navigator.reload().catch(() => {});
  }, [navigator, data, dataUpdatedAt]);
  return { teaching: data, error };
}

function Lessons({ lessons }: Pick<Teaching, 'lessons'>): ReactElement {
  const { editor } = useDesk();
  return (
    <ul className="lessons" aria-label="Lessons">
      {lessons.map(({ refusal, ...frame }) => (
        <li key={frame.id} className="wraps">
          <Anchor
            component="button"
            inherit
            ta="left"
            onClick={() => editor.run(() => editor.navigator.visit(frame.id))}
          >
            {frameName(frame)}
          </Anchor>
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

function refitsText({ refitted, waiting }: Teaching): string {
  if (refitted === 0) return waiting > 0 ? `Refitting ${counted(waiting, 'other frame')}…` : '';
  return `${counted(refitted, 'other frame')} refitted${waiting > 0 ? `, ${count(waiting)} to go` : ''}.`;
}

function Progress({ teaching }: { teaching: Teaching }): ReactElement {
  const { editor } = useDesk();
  const open = useDialog();
  const { pupil, checked, lessons, fault } = teaching;
  const used = lessons.filter(({ refusal }) => !refusal).length;
  const whom = pupil.subjectId === null ? pupil.name : `subject ${pupil.name}`;
  const sample = checked > used ? `${count(used)} of ${counted(checked, 'frame')}` : counted(used, 'frame');
  return (
    <>
      <Text component="output" size="xs" className="wraps" c={used > 0 ? undefined : 'dimmed'}>
        {used > 0
          ? `Learnt ${whom} from ${sample}. ${refitsText(teaching)}`
          : `Correct or approve a frame, and the model learns ${whom} and refits the others.`}
      </Text>
      <Problem error={fault} />
      {lessons.length > 0 && <Lessons lessons={lessons} />}
      {used > 0 && (
        <Button
          variant="default"
          onClick={() => open((dialog) => <KeepDialog {...dialog} pupil={pupil} editor={editor} />)}
        >
          Keep as a model…
        </Button>
      )}
    </>
  );
}

export function TeachPanel(): ReactElement {
  const { editor } = useDesk();
  const teach = useEditor((state) => state.teach);
  const { teaching, error } = useTeaching();
  return (
    <section className="section" aria-label="Learning">
      <Group gap={0} wrap="nowrap">
        <Heading>Learning</Heading>
        <Switch
          size="xs"
          aria-label="Learn from corrections"
          checked={teach}
          onChange={({ currentTarget }) => {
            editor.set({ teach: currentTarget.checked });
            currentTarget.blur();
          }}
        />
      </Group>
      <Problem error={error} />
      {teach && teaching && <Progress teaching={teaching} />}
      {teach && teaching === null && (
        <Text size="xs" c="dimmed">
          This frame has no subject, video or sequence, so it teaches nothing. Assign one person’s frames to a
          subject in the library.
        </Text>
      )}
    </section>
  );
}
