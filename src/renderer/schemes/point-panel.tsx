import { Button, Group, NumberInput } from '@mantine/core';
import type { ReactElement } from 'react';
import { Note } from '../app/layout.tsx';
import { ListRow } from '../app/side-list.tsx';
import { OptionalSelect, TextField } from '../forms/fields.tsx';
import { CORNERS, changePoint, pair, pairByPosition, renumber, unpairAll, type DraftPoint } from './draft.ts';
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
