import './inspect.css';
import { Button, Select, Stack } from '@mantine/core';
import { IconPhotoOff, IconSearch } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState, type ReactElement } from 'react';
import { clamp } from '../../core/numbers.ts';
import { span } from '../../core/shapes/scheme.ts';
import { api } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Empty, ErrorAlert } from '../app/layout.tsx';
import { ListRow } from '../app/side-list.tsx';
import { useStudio } from '../app/studio.tsx';
import { Stepper } from '../canvas/stepper.tsx';
import { Thumbnail } from '../canvas/thumbnail.tsx';
import { TextField } from '../forms/fields.tsx';
import { releasingKeys } from '../forms/shortcuts.ts';
import { ModelField, findModel, useModel, useModelsThat } from '../models/model-field.tsx';
import { FitInspector } from './fit-inspector.tsx';

/** The largest J that the thesis tries. */
const MAX_REPEATS = 8;
const LISTED = 100;

export default function InspectScreen(): ReactElement {
  const studio = useStudio();
  const model = useModel(findModel(useModelsThat('inspect'), studio.model)?.ref, 'inspect');
  const [repeats, setRepeats] = useState<number | null>(null);
  const { sort, go } = studio;
  // A search has a place of its own, as the library's filter and position are shared with the other screens.
  const [search, setSearch] = useState({ text: '', index: 0 });
  const filter = search.text ? { ...studio.filter, text: search.text } : studio.filter;
  const frameIndex = search.text ? search.index : (studio.frameIndex ?? 0);
  const offset = frameIndex - (frameIndex % LISTED);
  // While other frames load, the inspector keeps its view and step.
  const {
    data: page,
    error,
    isPlaceholderData,
  } = useQuery({
    queryKey: ['inspected frames', filter, sort, offset],
    queryFn: async () => ({
      offset,
      ...(await api.frames.page.query({ filter, sort, offset, limit: LISTED })),
    }),
    placeholderData: keepPreviousData,
  });
  const frame = page?.frames[clamp(frameIndex - page.offset, 0, page.frames.length - 1)];
  const total = page?.total;
  // The frames may have become fewer, and Annotate opens the frame that was last inspected.
  const index = total ? Math.min(frameIndex, total - 1) : frameIndex;
  const frameId = page?.frames[index - page.offset]?.id;
  const place = search.text ? studio.frameIndex : index;
  const moved =
    !isPlaceholderData &&
    (place !== studio.frameIndex || (frameId !== undefined && frameId !== studio.frameId));
  useEffect(() => {
    if (moved) go({ frameIndex: place, frameId });
  }, [moved, go, place, frameId]);
  const show = (chosen: number): void =>
    search.text ? setSearch({ ...search, index: chosen }) : go({ frameIndex: chosen, frameId: undefined });

  return (
    <>
      <nav className="side" aria-label="What to inspect">
        <div className="section" {...releasingKeys}>
          <ModelField needs="inspect" model={model} onChange={(ref) => go({ model: ref })} />
          <Select
            label="Repeats (J)"
            placeholder={model && `${model.card.repeats}, as the model has it`}
            data={span(1, MAX_REPEATS)}
            value={repeats}
            onChange={setRepeats}
          />
          <TextField
            aria-label="Find a frame"
            placeholder="Find a frame by name"
            leftSection={<IconSearch size={14} />}
            value={search.text}
            onChange={(text) => setSearch({ text, index: 0 })}
          />
        </div>
        <ErrorAlert error={error} />
        {page && frame && (
          <>
            <Stack align="center" gap={4} pb={4} flex="none">
              <Thumbnail frame={frame} side={166} />
              <Stepper
                index={index}
                total={page.total}
                onStep={(by) => show(clamp(index + by, 0, page.total - 1))}
              />
            </Stack>
            <section className="scrolls ruled" aria-label="Frames">
              {page.frames.map((one, i) => (
                <ListRow
                  key={one.id}
                  name={frameName(one)}
                  active={one === frame}
                  revealed={one === frame}
                  tabIndex={one === frame ? 0 : -1}
                  onClick={() => show(page.offset + i)}
                />
              ))}
            </section>
          </>
        )}
      </nav>
      {total === 0 ? (
        <Empty
          icon={IconPhotoOff}
          title={filter.text ? 'No frame has that name' : 'No frames to inspect'}
          text="Inspect shows how a model fits the frames that the library shows, step by step."
        >
          <Button variant="default" onClick={() => go({ screen: 'library' })}>
            Go to the library
          </Button>
        </Empty>
      ) : (
        frame && model && <FitInspector frameId={frame.id} model={model} repeats={repeats ?? undefined} />
      )}
    </>
  );
}
