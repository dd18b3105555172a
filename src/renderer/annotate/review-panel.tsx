import { useEffect, type ReactElement } from 'react';
import { Anchor, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { trpc } from '../api/client.ts';
import { Facts, Heading } from '../app/facts.tsx';
import { count, percent } from '../app/format.ts';
import { confidenceText, doubtfulPoints } from '../canvas/doubt.ts';
import { actions } from './actions/index.ts';
import { pointOut } from './actions/review-actions.ts';
import { ActionButton, useDesk, useEditor } from './desk.tsx';
import { judged, judgementQuery, type Judged } from './judgement.ts';
import { useStore } from './store.ts';

/** The model is asked in a pause of stepping or editing, so that it slows neither. */
const SETTLE_MS = 120;

function Verdict({ request, current }: { request: Judged; current: boolean }): ReactElement | undefined {
  const { editor } = useDesk();
  const { data, isPlaceholderData } = useQuery({
    ...judgementQuery(request),
    placeholderData: keepPreviousData,
  });
  const fresh = current && !isPlaceholderData;
  useEffect(() => {
    editor.set({ doubtful: fresh ? doubtfulPoints(data?.pointConfidence) : undefined });
    return () => editor.set({ doubtful: undefined });
  }, [editor, data, fresh]);
  if (!data) return undefined;
  return (
    <section className="section" aria-label="Confidence" aria-busy={!fresh}>
      <Heading>Confidence</Heading>
      <Facts
        labelWidth={110}
        facts={[
          ['Face', confidenceText(data.confidence)],
          ['Expected error', percent(data.error, 1)],
          ['Doubtful points', doubtfulPoints(data.pointConfidence).length],
        ]}
      />
      <ActionButton action={actions.leastSure}>Least sure point</ActionButton>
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

const NOTES = { dismissed: 'Dismissed.', settled: 'Settled since the audit.' };

/** Shown while the library has suspects, or this frame was one. */
export function SuspectPanel(): ReactElement | undefined {
  const desk = useDesk();
  const { editor } = desk;
  const { data: counts } = useQuery(trpc.review.counts.queryOptions());
  const frameId = useStore(editor.navigator, ({ frame }) => frame?.id);
  const [settled] = useDebouncedValue(frameId, SETTLE_MS);
  const audited = counts && counts.open + counts.dismissed + counts.settled > 0;
  const { data } = useQuery(
    trpc.review.ofFrame.queryOptions(audited && settled ? { frameId: settled } : skipToken),
  );
  const suspects = (settled === frameId && data) || [];
  if (!counts?.open && suspects.length === 0) return undefined;
  const open = suspects.filter(({ state }) => state === 'open');
  return (
    <section className="section" aria-label="Audit">
      <Heading>Audit: {count(counts!.open)} to review</Heading>
      <ActionButton action={actions.nextSuspect}>Next suspect</ActionButton>
      {suspects.map((suspect) =>
        suspect.state === 'open' ? (
          <Anchor
            key={suspect.id}
            component="button"
            size="xs"
            ta="left"
            onClick={() => pointOut(desk, suspect)}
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
