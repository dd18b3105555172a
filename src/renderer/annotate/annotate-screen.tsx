import './annotate.css';
import { Button } from '@mantine/core';
import { useLocalStorage, useWindowEvent } from '@mantine/hooks';
import { IconPointer } from '@tabler/icons-react';
import { hashKey, useQuery } from '@tanstack/react-query';
import { memo, useEffect, useEffectEvent, useState, type ReactElement } from 'react';
import { trpc } from '../api/client.ts';
import { Empty } from '../app/layout.tsx';
import { useStore } from '../app/store.ts';
import { useStudio } from '../app/studio.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import type { Action, ActionContext } from './actions/action.ts';
import { actions, perform } from './actions/index.ts';
import { CanvasPanel } from './canvas-panel.tsx';
import { ShortcutSheet } from './command-list.tsx';
import { AnnotateContext } from './controls.tsx';
import { Editor, type Preferences } from './editor.ts';
import { EditorCanvas } from './editor-canvas.ts';
import { FramePanel } from './frame-panel.tsx';
import { chordOf, isForEditor, releaseFocus } from './keys.ts';
import { labelStore } from './label-store.ts';
import { PersonalisationPanel } from './personalisation-panel.tsx';
import { PointsPanel } from './points-panel.tsx';
import { StartPanel } from './start-panel.tsx';
import { Timeline } from './timeline.tsx';
import { TopBar, Warnings } from './top-bar.tsx';

/** The current frame is stored in the studio's state only after a pause, as that renders the whole window. */
const REMEMBER_MS = 300;

function onKey(context: ActionContext, event: KeyboardEvent): void {
  const chord = chordOf(event);
  const candidates = Object.values<Action>(actions).filter(({ keys }) => keys?.includes(chord));
  if (candidates.length === 0 || !isForEditor(event)) return;
  event.preventDefault();
  if (context.canvas.dragging) {
    if (chord === 'Escape') context.canvas.cancel();
  } else if (!event.repeat) perform(context, candidates, chord);
  // Repeats are not queued, or a held key would go on acting after it is released.
  else if (context.editor.commands.ready && candidates.some(({ repeats }) => repeats))
    perform(
      context,
      candidates.filter(({ repeats }) => repeats),
      chord,
    );
}

const Panels = memo(function Panels(): ReactElement {
  return (
    <>
      <aside className="side annotating" aria-label="Tools">
        <StartPanel />
        <PointsPanel />
      </aside>
      <div className="column">
        <TopBar />
        <Warnings />
        <CanvasPanel />
        <Timeline />
      </div>
      <aside className="side right annotating" aria-label="About the frame">
        <PersonalisationPanel />
        <FramePanel />
      </aside>
    </>
  );
});

const PERSON_NOT_FOUND =
  'The person you chose was not found here. Add their face, or approve the frame without it to say that they are away until they are next found.';

function Workspace({ revision }: { revision: number }): ReactElement {
  const studio = useStudio();
  const [stored, store] = useLocalStorage<Preferences>({
    key: 'annotate-preferences',
    defaultValue: { loupe: true, numbers: false, mesh: false, axes: false, live: false },
    getInitialValueInEffect: false,
  });
  const [context] = useState((): ActionContext => {
    const editor = new Editor(labelStore(studio.libraryDir), stored);
    return {
      editor,
      canvas: new EditorCanvas(editor, studio.faceIndex === -1 ? 'picture' : 'faces'),
      leave: () => studio.go({ screen: 'library', ...editor.navigator.place }),
      showShortcuts: () => openDialog(<ShortcutSheet />),
      confirm: (title, text, action, then) =>
        openDialog(<FormDialog title={title} intro={text} action={action} onSubmit={async () => then()} />),
    };
  });
  const { editor } = context;
  const { navigator } = editor;

  const start = useEffectEvent(() =>
    editor.run(async () => {
      await navigator.open(studio);
      if (studio.faceIndex && editor.state.faces[studio.faceIndex]) editor.activate(studio.faceIndex);
      if (studio.faceIndex === -1) editor.notify(PERSON_NOT_FOUND);
    }),
  );
  const remember = useEffectEvent(() => {
    if (navigator.state.frame && navigator.state.frame.id !== studio.frameId) studio.go(navigator.place);
  });
  useEffect(() => {
    const disconnect = navigator.connect();
    let timer: number | undefined;
    const unsubscribe = navigator.subscribe(() => {
      clearTimeout(timer);
      timer = window.setTimeout(remember, REMEMBER_MS);
    });
    start();
    return () => {
      unsubscribe();
      disconnect();
      clearTimeout(timer);
      remember();
      editor.cancelRequests();
      editor.labels.warnOfUnsaved();
    };
  }, [editor, navigator]);

  // The command line, a job or a colleague may have changed the frames. The window reports a lost connection.
  useEffect(() => {
    if (navigator.state.ids) navigator.reload().catch(() => {});
  }, [navigator, revision]);

  const preferences = useStore(editor, ({ loupe, numbers, mesh, axes, live }) =>
    JSON.stringify({ loupe, numbers, mesh, axes, live }),
  );
  useEffect(() => store(JSON.parse(preferences) as Preferences), [store, preferences]);
  useWindowEvent('keydown', (event) => onKey(context, event));
  useWindowEvent('click', releaseFocus);
  // The tab that opened this screen still has the focus, and would take the Space key.
  useEffect(() => document.querySelector<HTMLElement>('button:focus:not(:focus-visible)')?.blur(), []);

  if (useStore(navigator, ({ ids, frame }) => ids?.length === 0 && !frame)) {
    return (
      <Empty
        icon={IconPointer}
        title="No frames to annotate"
        text="Annotate steps through the frames that the library shows. Import some, or widen the filter."
      >
        <Button onClick={context.leave}>Go to the library</Button>
      </Empty>
    );
  }
  return (
    <AnnotateContext value={context}>
      <Panels />
    </AnnotateContext>
  );
}

export default function AnnotateScreen(): ReactElement | undefined {
  const { data: library } = useQuery(trpc.library.info.queryOptions());
  const { filter, sort, openedAt } = useStudio();
  return library && <Workspace key={hashKey([filter, sort, openedAt])} revision={library.revision} />;
}
