import { Button, Text } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { IconPlayerPause, IconPlayerPlay } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useCallback, useEffect, useMemo, useRef, useState, type ReactElement } from 'react';
import { faceOf } from '../../contracts/face-json.ts';
import { eventKind } from '../../core/measures/interface/measure.ts';
import { clamp } from '../../core/numbers.ts';
import { clockTime } from '../../core/quality/quality.ts';
import { idsByPlace } from '../../core/tracking/face-ids.ts';
import { api, runAction, trpc, type Run } from '../api/client.ts';
import { ErrorAlert, Note } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { Stepper } from '../canvas/stepper.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { MomentLists } from './moment-lists.tsx';
import {
  isSamePerson,
  PeopleTable,
  type PersonKey,
  type Stretch,
  type StudyQuality,
} from './people-table.tsx';
import { PersonPicture } from './person-picture.tsx';
import { BY_VERSION, PersonPlots } from './person-plots.tsx';
import type { Span } from './time-plot.tsx';

/** Outside a bad stretch, Annotate opens this many frames on each side of the one on screen. */
const NEARBY_FRAMES = 25;
/** In seconds, for frames that have no time. */
const USUAL_INTERVAL = 1 / 25;
const MAX_WAIT = 0.5;

interface Place extends PersonKey {
  frameId?: number;
}

function placeOf({ datasetId, video, faceId, frameId }: Place): Place {
  return { datasetId, video, faceId, frameId };
}

/** The people of a run and its bad stretches, beside the picture and the plots of one person. */
export function RunView({ run, quality }: { run: Run; quality: StudyQuality }): ReactElement {
  const { go, libraryDir } = useStudio();
  const { people, stretches } = quality;
  // It is kept, so that one comes back from Annotate to the same frame.
  const [stored, setPlace] = useSessionStorage<Place | null>({
    key: `study:${libraryDir}:${run.id}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const place: Place = stored ?? stretches[0] ?? people[0]!;
  const chosen = people.find((one) => isSamePerson(one, place)) ?? people[0]!;
  const { datasetId, video, faceId, version } = chosen;
  const person = { runId: run.id, datasetId, video, faceId, version };
  const { data: timeline, error } = useQuery(trpc.study.timeline.queryOptions(person, BY_VERSION));
  const places = useMemo(() => new Map(timeline?.frameIds.map((id, i) => [id, i])), [timeline]);
  const index = places.get(place.frameId ?? 0) ?? 0;
  const frameId = timeline?.frameIds[index] ?? place.frameId;
  const bad = useMemo(() => {
    const own = stretches.filter((one) => isSamePerson(one, chosen) && places.has(one.frameId));
    return new Map(
      own.map((one): [Stretch, Span] => [one, [places.get(one.frameId)!, places.get(one.lastFrameId)!]]),
    );
  }, [stretches, chosen, places]);
  const spans = useMemo(() => [...bad.values()], [bad]);
  const [stretch, span] = [...bad].find(([, [first, last]]) => first <= index && index <= last) ?? [];

  const total = timeline?.frameIds.length ?? 0;
  const pick = (to: number): void => {
    if (timeline) setPlace(placeOf({ ...chosen, frameId: timeline.frameIds[clamp(to, 0, total - 1)] }));
  };
  const [wantsPlay, setPlaying] = useState(false);
  const playing = wantsPlay && index < total - 1;
  const [shownId, setShownId] = useState<number>();
  const clock = useRef<{ startedAt: number; seconds: number }>(undefined);
  // Playing keeps to the video's own clock, and skips the frames that there is no time to draw.
  useEffect(() => {
    if (!playing) clock.current = undefined;
    if (!playing || shownId !== frameId) return undefined;
    const timeOf = (place: number): number => timeline!.seconds?.[place] ?? place * USUAL_INTERVAL;
    const { startedAt, seconds } = (clock.current ??= {
      startedAt: performance.now(),
      seconds: timeOf(index),
    });
    const now = seconds + (performance.now() - startedAt) / 1000;
    let next = index + 1;
    while (next < total - 1 && timeOf(next + 1) > timeOf(next) && timeOf(next + 1) <= now) next++;
    const wait = timeOf(next) - now;
    // A gap in the frames is not waited out, and a new recording starts the clock again.
    if (Math.abs(wait) > MAX_WAIT) clock.current = undefined;
    const timer = setTimeout(() => pick(next), 1000 * clamp(wait, 0, MAX_WAIT));
    return () => clearTimeout(timer);
  });
  const show = useCallback(
    (next: Place | undefined): void => {
      setPlaying(false);
      if (next) setPlace(placeOf(next));
    },
    [setPlace],
  );
  const jump = (to: number): void => {
    setPlaying(false);
    pick(to);
  };
  const nextStretch = (by: number): void => show(stretches[stretch ? stretches.indexOf(stretch) + by : 0]);
  // Annotate shows labels, so the run's faces become predicted labels of those frames that have none.
  const annotate = (): void =>
    runAction(async () => {
      const [first, last] = span ?? [Math.max(0, index - NEARBY_FRAMES), index + NEARBY_FRAMES];
      const filter = { frameIds: timeline!.frameIds.slice(first, last + 1) };
      show({ ...chosen, frameId });
      await api.runs.accept.mutate({ runId: run.id, filter });
      const shown = await api.study.frame.query({ runId: run.id, frameId: frameId! });
      const ids = idsByPlace(shown.frame.faces.map(faceOf), shown.faces.map(faceOf));
      go({
        faceIndex: ids.indexOf(faceId ?? 0),
        screen: 'annotate',
        filter,
        sort: undefined,
        frameId,
        frameIndex: index - first,
        openedAt: Date.now(),
      });
    });
  useShortcuts({
    Space: () => setPlaying(!playing),
    J: () => nextStretch(1),
    'shift+J': () => nextStretch(-1),
    E: () => timeline && annotate(),
  });

  const fields = run.recipe.fields ?? [];
  const seconds = timeline?.seconds?.[index];
  return (
    <div className="row">
      <aside className="side" style={{ width: 380 }} aria-label="Quality">
        <PeopleTable people={people} chosen={chosen} onChoose={show} />
        <MomentLists
          {...{ quality, timeline, stretch, index }}
          kinds={fields.flatMap((field) => eventKind(field) ?? [])}
          onStretch={show}
          onPick={jump}
        />
      </aside>
      <div className="column">
        {frameId && (
          <PersonPicture
            person={person}
            frameId={frameId}
            nextId={playing ? timeline?.frameIds[index + 1] : undefined}
            onShown={setShownId}
          />
        )}
        <ErrorAlert error={error} />
        {!timeline && !error && <Note p="xs">Reading the measures…</Note>}
        {timeline && total > 0 && (
          <PersonPlots
            key={`${datasetId} ${video}`}
            {...{ person, fields, timeline, index }}
            bad={spans}
            onPick={jump}
          >
            <IconButton
              label={playing ? 'Pause' : 'Play'}
              keys="Space"
              icon={playing ? IconPlayerPause : IconPlayerPlay}
              onClick={() => setPlaying(!playing)}
            />
            <Stepper index={index} total={total} onStep={(by) => jump(index + by)} />
            {seconds !== undefined && (
              <Text size="xs" c="dimmed" className="figures">
                {clockTime(seconds)}
                {timeline.numbers[index] !== index + 1 && `, frame ${timeline.numbers[index]}`}
              </Text>
            )}
            <Button variant={stretch ? 'filled' : 'default'} onClick={annotate}>
              {stretch ? 'Correct this stretch' : 'Open in Annotate'}
            </Button>
          </PersonPlots>
        )}
      </div>
    </div>
  );
}
