import { useEffect, type ReactElement } from 'react';
import { Anchor, Button, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';
import { Facts, Heading } from '../app/facts.tsx';
import { count, percent } from '../app/format.ts';
import { confidenceText, doubtfulPoints } from '../canvas/doubt.ts';
import { Problem } from '../forms/problem.tsx';
import { actions } from './actions/index.ts';
import { pointOut } from './actions/review-actions.ts';
import { ActionButton, useDesk, useEditor } from './desk.tsx';
import { judged, judgementQuery, type Judged } from './judgement.ts';
import { useStore } from './store.ts';

/** The model is asked in a pause of stepping or editing, so that it slows neither. */
const SETTLE_MS = 120;

/** Rings these points of the active face, beside any that are ringed already. */
function useRings(points: readonly number[]): void {
  const { editor } = useDesk();
  const key = points.join();
  useEffect(() => {
    if (!key) return undefined;
    const own = key.split(',').map(Number);
    editor.set({ doubtful: [...(editor.state.doubtful ?? []), ...own] });
    return () => editor.set({ doubtful: editor.state.doubtful?.filter((point) => !own.includes(point)) });
  }, [editor, key]);
}

function Verdict({ request, current }: { request: Judged; current: boolean }): ReactElement | undefined {
  const { data, error, isPlaceholderData, refetch } = useQuery({
    ...judgementQuery(request),
    placeholderData: keepPreviousData,
  });
  const fresh = current && !isPlaceholderData;
  const doubtful = doubtfulPoints(data?.pointConfidence);
  useRings(fresh ? doubtful : []);
  if (data === undefined && !error) return undefined;
  return (
    <section className="section" aria-label="Confidence" aria-busy={!fresh}>
      <Heading>Confidence</Heading>
      <Problem error={error} />
      {error && (
        <Button variant="default" onClick={() => void refetch()}>
          Try again
        </Button>
      )}
      {data === null && (
        <Text size="xs" c="dimmed">
          The chosen model has none of this face’s points, so it gives no confidence.
        </Text>
      )}
      {data && !error && (
        <>
          <Facts
            labelWidth={110}
            facts={[
              ['Face', confidenceText(data.confidence)],
              ['Expected error', percent(data.error, 1)],
              ['Doubtful points', doubtful.length],
            ]}
          />
          <ActionButton action={actions.leastSure}>Least sure point</ActionButton>
        </>
      )}
    </section>
  );
}

/** What the model thinks of a prediction, as it is being corrected. */
export function ConfidencePanel(): ReactElement | undefined {
  const { editor } = useDesk();
  const latest = useEditor(() => {
    const status = editor.frame?.status;
    return status === 'predicted' || status === 'corrected' ? JSON.stringify(judged(editor)) : undefined;
  });
  const [settled] = useDebouncedValue(latest, SETTLE_MS);
  if (settled === undefined) return undefined;
  return <Verdict request={JSON.parse(settled) as Judged} current={settled === latest} />;
}

/** The count is asked for after every edit, so it stops here. */
const COUNTED = 999;
const NOTES = { dismissed: 'Dismissed.', settled: 'Settled since the audit.' };

/** Shown while the library has suspects, or this frame was one. */
export function SuspectPanel(): ReactElement | undefined {
  const desk = useDesk();
  const { editor } = desk;
  const { data: waiting = 0 } = useQuery(trpc.review.waiting.queryOptions({ most: COUNTED + 1 }));
  const active = useEditor((state) => state.active);
  const frameId = useStore(editor.navigator, ({ frame }) => frame?.id);
  const [settled] = useDebouncedValue(frameId, SETTLE_MS);

  const { data, error } = useQuery(
    trpc.review.ofFrame.queryOptions(settled ? { frameId: settled } : skipToken),
  );
  const suspects = (settled === frameId && data) || [];
  const open = suspects.filter(({ state }) => state === 'open');
  useRings(open.find(({ face }) => face === active)?.points ?? []);
  if (waiting === 0 && suspects.length === 0) return undefined;
  return (
    <section className="section" aria-label="Audit">
      <Heading>Audit: {waiting > COUNTED ? `${count(COUNTED)}+` : count(waiting)} to review</Heading>
      <ActionButton action={actions.nextSuspect}>Next suspect</ActionButton>
      <Problem error={error} />
      {suspects.map((suspect) =>
        suspect.state === 'open' ? (
          <Anchor
            key={suspect.id}
            component="button"
            size="xs"
            ta="left"
            title="Select these points"
            onClick={() => {
              pointOut(desk, suspect);
              editor.set({ selected: suspect.points });
            }}
          >
            {suspect.reason}
          </Anchor>
        ) : (
          <Text key={suspect.id} size="xs" c="dimmed">
            {suspect.reason} {NOTES[suspect.state]}
          </Text>
        ),
      )}
      {open.some(({ order }) => order) && (
        <ActionButton action={actions.renumber}>Put them back</ActionButton>
      )}
      {open.length > 0 && <ActionButton action={actions.dismiss}>Dismiss</ActionButton>}
    </section>
  );
}
