import './inspect.css';
import { useState, type ReactElement } from 'react';
import { Button, Select, TextInput } from '@mantine/core';
import { useDebouncedValue, useSessionStorage } from '@mantine/hooks';
import { IconPhotoOff, IconSearch } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { span } from '../../core/shapes/scheme.ts';
import { trpc } from '../api/client.ts';
import { Empty } from '../app/empty.tsx';
import { useStudio } from '../app/studio.tsx';
import { Problem } from '../forms/problem.tsx';
import { useFramesAt } from '../library/frame-pages.ts';
import { ModelField, useModel, useModels } from '../models/model-field.tsx';
import { releasingKeys } from '../schemes/attention.ts';
import { FitInspector } from './fit-inspector.tsx';
import { FrameChooser } from './frame-chooser.tsx';

/** As far as the thesis goes. */
const MOST_REPEATS = 8;
const TYPING_MS = 200;

export function InspectScreen(): ReactElement {
  const studio = useStudio();
  const model = useModel(useModels().find(({ name }) => name === studio.model)?.name);
  const [repeats, setRepeats] = useState<number | null>(null);
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed.trim(), TYPING_MS);
  const filter = text ? { ...studio.filter, text } : studio.filter;
  const { data: total, error } = useQuery(
    trpc.frames.count.queryOptions({ filter }, { placeholderData: keepPreviousData }),
  );
  const among = JSON.stringify(filter);
  const [position, setPosition] = useSessionStorage({
    key: 'inspected',
    defaultValue: { among, index: 0 },
    getInitialValueInEffect: false,
  });
  const index = position.among === among ? Math.min(position.index, Math.max(0, (total ?? 0) - 1)) : 0;
  const loaded = useFramesAt(filter, index, index)(index)?.id;
  // While another page of frames loads, the inspector keeps its view and step.
  const [frameId, setFrameId] = useState(loaded);
  if (loaded && loaded !== frameId) setFrameId(loaded);

  return (
    <>
      <nav className="side" aria-label="What to inspect">
        <div className="section" {...releasingKeys}>
          <ModelField model={model} onChange={(name) => studio.go({ model: name })} />
          <Select
            label="Repeats (J)"
            placeholder={model && `${model.card.repeats}, as the model has it`}
            data={span(1, MOST_REPEATS)}
            value={repeats}
            onChange={setRepeats}
          />
          <TextInput
            aria-label="Find a frame"
            placeholder="Find a frame by name"
            leftSection={<IconSearch size={14} />}
            value={typed}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
        </div>
        <Problem error={error} />
        {Boolean(total) && (
          <FrameChooser
            filter={filter}
            total={total!}
            index={index}
            onIndex={(chosen) => setPosition({ among, index: chosen })}
          />
        )}
      </nav>
      {total === 0 ? (
        <Empty
          icon={IconPhotoOff}
          title={text ? 'No frame has that name' : 'No frames to inspect'}
          text="Inspect shows how a model fits the frames that the library shows, step by step."
        >
          <Button variant="default" onClick={() => studio.go({ screen: 'library' })}>
            Go to the library
          </Button>
        </Empty>
      ) : (
        frameId && model && <FitInspector frameId={frameId} model={model} repeats={repeats ?? undefined} />
      )}
    </>
  );
}
