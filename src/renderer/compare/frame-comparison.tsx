import { useState, type ReactElement } from 'react';
import { Checkbox, Group, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { trpc, type Outputs } from '../api/client.ts';
import { frameName, percent } from '../app/format.ts';
import { overlaysOf } from '../canvas/faces.ts';
import { FrameCanvas } from '../canvas/frame-canvas.tsx';
import { LABEL_LOOK } from '../canvas/looks.ts';
import { MarkerIcon } from '../canvas/marker-icon.tsx';
import type { Look } from '../canvas/markers.ts';
import { Stepper } from '../canvas/stepper.tsx';
import { Problem } from '../forms/problem.tsx';
import { runKind } from './run-list.tsx';

interface Props {
  runIds: number[];
  frameIds: readonly number[];
  looks: readonly Look[];
}

function errorText({ scores }: Outputs['compare']['frame']['runs'][number]): string {
  return scores.map(({ found, nme }) => (found ? `NME ${percent(nme)}` : 'not found')).join(', ');
}

export function FrameComparison({ runIds, frameIds, looks }: Props): ReactElement {
  const [wanted, setIndex] = useState(0);
  const [hidden, setHidden] = useState<string[]>([]);
  const index = Math.min(wanted, frameIds.length - 1);
  const { data, error } = useQuery(
    trpc.compare.frame.queryOptions(
      { runIds, frameId: frameIds[index]! },
      { placeholderData: keepPreviousData },
    ),
  );
  const layers = data
    ? [
        { key: 'label', title: 'Label', text: 'Label', look: LABEL_LOOK, faces: data.frame.faces },
        ...data.runs.map((one, order) => ({
          key: `run-${one.run.id}`,
          title: one.run.name,
          text: `${runKind(one.run)} ${errorText(one)}`,
          look: looks[order]!,
          faces: one.faces ?? [],
        })),
      ]
    : [];
  const overlays = layers
    .filter(({ key }) => !hidden.includes(key))
    .flatMap(({ key, faces, look }) => overlaysOf(key, faces, look));
  return (
    <div className="column">
      <div className="bar">
        <Stepper
          index={index}
          total={frameIds.length}
          onStep={(step) => setIndex(Math.max(0, Math.min(frameIds.length - 1, index + step)))}
        />
        <Text size="sm" fw={600} truncate>
          {data && frameName(data.frame)}
        </Text>
      </div>
      <Problem error={error} />
      {data && <FrameCanvas frame={data.frame} overlays={overlays} />}
      <Group className="legend panel" role="group" aria-label="Shown on the picture">
        {layers.map(({ key, title, text, look }) => (
          <Checkbox
            key={key}
            color="gray"
            checked={!hidden.includes(key)}
            onChange={(event) => {
              setHidden(
                event.currentTarget.checked ? hidden.filter((other) => other !== key) : [...hidden, key],
              );
            }}
            label={
              <span className="figures" title={title}>
                <MarkerIcon {...look} /> {text}
              </span>
            }
          />
        ))}
      </Group>
    </div>
  );
}
