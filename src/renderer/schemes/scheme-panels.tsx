import { Button, Checkbox, Group, NumberInput } from '@mantine/core';
import { IconFocus2, IconTrash } from '@tabler/icons-react';
import type { ReactElement } from 'react';
import { Note } from '../app/layout.tsx';
import { ListRow } from '../app/side-list.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { OptionalSelect, TextField } from '../forms/fields.tsx';
import {
  CORNERS,
  changePoint,
  pair,
  pairByPosition,
  renumber,
  unpairAll,
  type DraftLine,
  type DraftPoint,
} from './draft.ts';
import type { Editing } from './use-editing.ts';

export const NAME_FIELD = 'scheme-point-name';

function PointFields({ editing, point }: { editing: Editing; point: DraftPoint }): ReactElement {
  const { draft, change, locked } = editing;
  const { key } = point;
  const twins = draft.points.map((other, number) => ({
    value: other.key,
    label: other === point ? 'Itself: on the midline' : `${number} ${other.name}`,
  }));
  return (
    <div className="section ruled">
      <Group gap="xs" wrap="nowrap">
        <TextField
          id={NAME_FIELD}
          label="Point name"
          flex={1}
          readOnly={locked}
          value={point.name}
          onChange={(text) => change(changePoint(draft, key, { name: text }), key)}
        />
        <NumberInput
          label="Number"
          w={64}
          readOnly={locked}
          hideControls
          allowDecimal={false}
          min={0}
          max={draft.points.length - 1}
          value={draft.points.indexOf(point)}
          onChange={(number) => typeof number === 'number' && change(renumber(draft, key, number), `#${key}`)}
        />
      </Group>
      <OptionalSelect
        label="Mirror image"
        placeholder="None"
        searchable
        limit={200}
        readOnly={locked}
        data={twins}
        value={point.twin}
        onChange={(twin) => change(pair(draft, key, twin))}
      />
      <OptionalSelect
        label="Corner"
        placeholder="None"
        readOnly={locked}
        data={CORNERS}
        value={point.corner}
        onChange={(corner) => change(changePoint(draft, key, { corner }))}
      />
    </div>
  );
}

export function PointPanel({ editing }: { editing: Editing }): ReactElement {
  const { draft, keys, point, change, locked } = editing;
  const numbers = new Map(draft.points.map(({ key }, number) => [key, number]));
  const mirrorOf = ({ key, twin }: DraftPoint): string => {
    if (!twin) return '';
    return twin === key ? 'midline' : `↔ ${numbers.get(twin)}`;
  };
  return (
    <>
      {!locked && (
        <Group gap={6} px={10} py={6}>
          <Button
            variant="default"
            disabled={draft.points.every(({ twin }) => twin)}
            onClick={() => change(pairByPosition(draft))}
          >
            Pair by position
          </Button>
          <Button
            variant="default"
            disabled={!draft.points.some(({ twin }) => twin)}
            onClick={() => change(unpairAll(draft))}
          >
            Unpair all
          </Button>
        </Group>
      )}
      <section className="scrolls" aria-label="Points">
        {draft.points.map((one, number) => (
          <ListRow
            key={one.key}
            name={one.name}
            active={keys.includes(one.key)}
            revealed={one === point}
            before={
              <Note miw={22} ta="right" className="figures">
                {number}
              </Note>
            }
            after={<Note className="figures">{mirrorOf(one)}</Note>}
            tabIndex={one === (point ?? draft.points[0]) ? 0 : -1}
            onClick={({ shiftKey }) => editing.pick(one.key, shiftKey)}
          />
        ))}
      </section>
      {point && <PointFields key={point.key} editing={editing} point={point} />}
    </>
  );
}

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
