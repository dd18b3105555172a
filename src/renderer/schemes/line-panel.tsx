import { Checkbox, Group } from '@mantine/core';
import { IconFocus2, IconTrash } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Note } from '../app/layout.tsx';
import { TextField } from '../forms/fields.tsx';
import { IconButton } from '../forms/icon-button.tsx';
import type { DraftLine } from './draft.ts';
import type { Editing } from './use-editing.ts';

export function LinePanel({
  editing: { draft, change, choose, locked },
}: {
  editing: Editing;
}): ReactElement {
  const edit = (index: number, edited: Partial<DraftLine>, gesture?: string): void =>
    change({ ...draft, lines: draft.lines.with(index, { ...draft.lines[index]!, ...edited }) }, gesture);
  return (
    <section className="scrolls section" aria-label="Lines">
      {draft.lines.map(({ name, keys, closed }, index) => (
        <Group key={index} gap={4} wrap="nowrap">
          <TextField
            aria-label={`Name of line ${index + 1}`}
            flex={1}
            mr={4}
            readOnly={locked}
            value={name}
            onChange={(text) => edit(index, { name: text }, `line ${index}`)}
          />
          <Checkbox
            label="Closed"
            disabled={locked}
            checked={closed}
            onChange={() => edit(index, { closed: !closed })}
          />
          <IconButton label={`Select the points of ${name}`} icon={IconFocus2} onClick={() => choose(keys)} />
          {!locked && (
            <IconButton
              label={`Remove ${name}`}
              icon={IconTrash}
              onClick={() => change({ ...draft, lines: draft.lines.toSpliced(index, 1) })}
            />
          )}
        </Group>
      ))}
      {!locked && <Note>To draw a line, Shift-click its points in order and press L.</Note>}
    </section>
  );
}
