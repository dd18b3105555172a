import { Button, Loader } from '@mantine/core';
import {
  IconFaceIdError,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlayerSkipBack,
  IconPlayerSkipForward,
} from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState, type ReactElement } from 'react';
import { runStyles } from '../../core/report/marker-styles.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { api, type Model } from '../api/client.ts';
import { Empty, Note } from '../app/layout.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { isPersonal } from '../models/model-field.tsx';
import type { FitRequest, Inspected } from './inspected.ts';
import { PatchView } from './patch-view.tsx';
import { ProcrustesView } from './procrustes-view.tsx';
import { StepPanel } from './step-panel.tsx';
import { StepsView } from './steps-view.tsx';

const STEP_MS = 650;
const VIEWS = ['Steps', 'Procrustes', 'Patch'] as const;

interface Props {
  frameId: number;
  model: Model;
  repeats: number | undefined;
}

export function FitInspector({ frameId, model, repeats }: Props): ReactElement {
  const [view, setView] = useState(0);
  const [chosenFace, chooseFace] = useState({ frameId, face: 0 });
  const [wanted, setWanted] = useState<number>();
  const [point, setPoint] = useState<number>();
  const [started, setStarted] = useState(false);
  const face = chosenFace.frameId === frameId ? chosenFace.face : 0;
  const request: FitRequest = { frameId, model: model.ref, face, repeats };
  // The last fit stays until the next is here, with all that belongs to it.
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['inspection', request],
    queryFn: async ({ signal }) => ({
      request,
      model,
      trace: await api.inspect.trace.query(request, { signal }),
    }),
    placeholderData: keepPreviousData,
    gcTime: 10_000,
  });

  const trace = data?.trace;
  const last = (trace?.steps.length ?? 1) - 1;
  // x₀ is the mean shape, so Procrustes has little to show until a later step.
  const index = Math.min(wanted ?? (VIEWS[view] === 'Procrustes' ? last : 0), last);
  const playing = started && index < last;
  useEffect(() => {
    const timer = playing ? setTimeout(() => setWanted(index + 1), STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [playing, index]);
  const goTo = (step: number): void => {
    setStarted(false);
    setWanted(Math.max(0, step));
  };
  const play = (): void => {
    if (index === last) setWanted(0);
    setStarted(!playing);
  };
  const nextFace = (): void => chooseFace({ frameId, face: (face + 1) % (trace?.faces ?? 1) });
  useShortcuts({
    ArrowUp: () => goTo(index - 1),
    ArrowDown: () => goTo(index + 1),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
    Space: play,
    V: () => setView((view + 1) % VIEWS.length),
    F: nextFace,
  });

  const inspected: Inspected | undefined = trace
    ? {
        request: data.request,
        trace,
        index,
        step: trace.steps[index]!,
        scheme: schemeById((data.model.card.base ?? data.model.card).scheme),
        look: runStyles([{ adaptive: isPersonal(data.model) }])[0]!,
      }
    : undefined;
  return (
    <>
      <div className="column" aria-busy={!error && (!data || isPlaceholderData)}>
        <div className="bar">
          {VIEWS.map((name, place) => (
            <Button
              key={name}
              variant={place === view ? 'light' : 'subtle'}
              color={place === view ? undefined : 'gray'}
              aria-pressed={place === view}
              onClick={() => setView(place)}
            >
              {name}
            </Button>
          ))}
          <Note ml="auto" truncate>
            V view · ↑ ↓ step · Space play · ← → frame
          </Note>
          {trace && trace.faces > 1 && (
            <Button variant="default" title="Next face (F)" onClick={nextFace}>
              Face {trace.face + 1} of {trace.faces}
            </Button>
          )}
        </div>
        {error && <Empty icon={IconFaceIdError} title="This frame cannot be fitted" text={error.message} />}
        {!error && !data && <Loader m="auto" size="sm" aria-label="Fitting" />}
        {trace === null && (
          <Empty
            icon={IconFaceIdError}
            title="No face here"
            text="The detector finds none. Give the frame a box or a label, and the fit will start from that."
          />
        )}
        {inspected && view === 0 && <StepsView inspected={inspected} />}
        {inspected && view === 1 && <ProcrustesView inspected={inspected} />}
        {inspected && view === 2 && <PatchView inspected={inspected} point={point} onPoint={setPoint} />}
      </div>
      <aside className="side right" aria-label="Fit">
        <div className="bar">
          <Button
            mr="auto"
            w={84}
            disabled={!trace}
            leftSection={playing ? <IconPlayerPause size={15} /> : <IconPlayerPlay size={15} />}
            onClick={play}
          >
            {playing ? 'Pause' : 'Play'}
          </Button>
          <IconButton
            label="Previous step"
            data-repeats
            keys="↑"
            icon={IconPlayerSkipBack}
            onClick={() => goTo(index - 1)}
          />
          <IconButton
            label="Next step"
            data-repeats
            keys="↓"
            icon={IconPlayerSkipForward}
            onClick={() => goTo(index + 1)}
          />
        </div>
        {inspected && <StepPanel inspected={inspected} onStep={goTo} />}
      </aside>
    </>
  );
}
