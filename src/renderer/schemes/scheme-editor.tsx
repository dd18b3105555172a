import { Button, Tabs, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconCirclePlus,
  IconFlipHorizontal,
  IconLine,
  IconTrash,
} from '@tabler/icons-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import type { SchemeContent } from '../../core/shapes/custom-scheme.ts';
import { IconButton } from '../forms/buttons.tsx';
import { TextField } from '../forms/fields.tsx';
import { releasingKeys, useShortcuts } from '../forms/shortcuts.ts';
import { contentOf, movePoints, renumber, type Draft } from './draft.ts';
import { LinePanel, NAME_FIELD, PointPanel } from './scheme-panels.tsx';
import { TemplateCanvas, type Example } from './template-canvas.tsx';
import { useEditing, type Editing } from './use-editing.ts';

const NEW_POINT_GAP = 10;

interface Props {
  draft: Draft;
  /** Absent for a scheme that cannot be changed. */
  onChange?: (draft: Draft) => void;
  /** Present while there are changes to save. */
  onSave?: (content: SchemeContent) => void;
  example?: Example;
  note: string;
  /** The buttons at the end of the bar. */
  children: ReactNode;
}

function checked(draft: Draft): { content?: SchemeContent; fault?: string } {
  try {
    return { content: contentOf(draft) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

function Tools({ editing }: { editing: Editing }): ReactElement {
  const { draft, keys, point, change } = editing;
  const add = (): void => editing.add(point ? { x: point.x + NEW_POINT_GAP, y: point.y } : { x: 0, y: 0 });
  const nudge = (x: number, y: number) => () =>
    point && change(movePoints(draft, keys, { x, y }), `nudge ${keys.join()}`);
  const shift = (by: number) => () =>
    point && change(renumber(draft, point.key, draft.points.indexOf(point) + by));
  useShortcuts({
    N: add,
    L: editing.join,
    M: editing.mirror,
    Delete: editing.remove,
    Backspace: editing.remove,
    R: () => document.querySelector<HTMLInputElement>(`#${NAME_FIELD}`)?.select(),
    'mod+Z': editing.undo,
    'mod+shift+Z': editing.redo,
    'alt+ArrowUp': shift(-1),
    'alt+ArrowDown': shift(1),
    'shift+ArrowLeft': nudge(-1, 0),
    'shift+ArrowRight': nudge(1, 0),
    'shift+ArrowUp': nudge(0, -1),
    'shift+ArrowDown': nudge(0, 1),
  });
  return (
    <div className="template-tools outlined panel">
      <IconButton label="Add a point" keys="N" icon={IconCirclePlus} onClick={add} />
      <IconButton
        label="Join as a line"
        keys="L"
        icon={IconLine}
        disabled={keys.length < 2}
        onClick={editing.join}
      />
      <IconButton
        label="Pair two points, or put one on the midline"
        keys="M"
        icon={IconFlipHorizontal}
        disabled={!point || keys.length > 2}
        onClick={editing.mirror}
      />
      <IconButton
        label="Remove points"
        keys="Del"
        icon={IconTrash}
        disabled={!point}
        onClick={editing.remove}
      />
      <IconButton label="Undo" data-repeats keys="Ctrl+Z" icon={IconArrowBackUp} onClick={editing.undo} />
      <IconButton
        label="Redo"
        data-repeats
        keys="Ctrl+Shift+Z"
        icon={IconArrowForwardUp}
        onClick={editing.redo}
      />
    </div>
  );
}

export function SchemeEditor({ draft, onChange, onSave, example, note, children }: Props): ReactElement {
  const editing = useEditing(draft, onChange);
  const [tab, setTab] = useState<string | null>('points');
  const { content, fault } = onSave ? checked(draft) : {};
  const save = (): void => content && onSave?.(content);
  const step = (by: number) => () => {
    const { points } = draft;
    const next = editing.point ? points[points.indexOf(editing.point) + by] : points[0];
    if (next) editing.choose([next.key]);
  };
  useShortcuts({ ArrowUp: step(-1), ArrowDown: step(1), Escape: () => editing.choose([]), 'mod+S': save });

  return (
    <>
      <div className="column">
        <div className="bar" {...releasingKeys}>
          {onChange ? (
            <TextField
              aria-label="Scheme name"
              w={240}
              value={draft.title}
              onChange={(text) => editing.change({ ...draft, title: text }, 'title')}
            />
          ) : (
            <Text size="sm" fw={600} truncate>
              {draft.title}
            </Text>
          )}
          <span className="row" />
          {children}
          {onSave && (
            <Button disabled={!content} onClick={save}>
              Save
            </Button>
          )}
        </div>
        <div className="row template-area">
          <TemplateCanvas editing={editing} example={example} />
          {onChange && <Tools editing={editing} />}
        </div>
        <div className="bar bottom panel">
          <Text
            size="xs"
            c={fault ? undefined : 'dimmed'}
            fw={fault ? 600 : undefined}
            truncate
            component="output"
          >
            {fault ? `Before saving: ${fault}` : note}
          </Text>
        </div>
      </div>
      <aside className="side right" aria-label="Scheme" {...releasingKeys}>
        <Tabs value={tab} onChange={setTab} className="column" keepMounted={false}>
          <Tabs.List grow h={42} flex="none">
            <Tabs.Tab value="points">Points ({draft.points.length})</Tabs.Tab>
            <Tabs.Tab value="lines">Lines ({draft.lines.length})</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="points" className="column">
            <PointPanel editing={editing} />
          </Tabs.Panel>
          <Tabs.Panel value="lines" className="column">
            <LinePanel editing={editing} />
          </Tabs.Panel>
        </Tabs>
      </aside>
    </>
  );
}
