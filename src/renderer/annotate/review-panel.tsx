import { Anchor, Button, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, type ReactElement } from 'react';
import { count, percent } from '../../core/wording.ts';
import { trpc } from '../api/client.ts';
import { ErrorAlert, Facts, Heading, Note, Section } from '../app/layout.tsx';
import { confidenceText, lowConfidencePoints } from '../canvas/confidence.ts';
import { actions } from './actions/index.ts';
import { showSuspect } from './actions/review-actions.ts';
import { ActionButton, useAnnotate, useEditor, useNavigator } from './controls.tsx';
import { fitQualityQuery, fitQualityRequest, type FitQualityRequest } from './fitting.ts';

/** The confidence is computed only in a pause of stepping or editing, so that it slows neither. */
const DEBOUNCE_MS = 120;

/** Rings these points of the active face, beside any that are ringed already. */
function useFlaggedPoints(points: readonly number[]): void {
  const { editor } = useAnnotate();
  const key = points.join();
  useEffect(() => {
    if (!key) return undefined;
    const own = key.split(',').map(Number);
    editor.set({ flagged: [...(editor.state.flagged ?? []), ...own] });
    return () => editor.set({ flagged: editor.state.flagged?.filter((point) => !own.includes(point)) });
  }, [editor, key]);
}

function FitQualitySection({
  request,
  current,
}: {
  request: FitQualityRequest;
  current: boolean;
}): ReactElement | undefined {
  const { data, error, isPlaceholderData, refetch } = useQuery({
    ...fitQualityQuery(request),
    placeholderData: keepPreviousData,
  });
  const fresh = current && !isPlaceholderData;
  const uncertain = lowConfidencePoints(data?.pointConfidence);
  useFlaggedPoints(fresh ? uncertain : []);
  if (data === undefined && !error) return undefined;
  return (
    <Section title="Confidence" aria-busy={!fresh}>
      <ErrorAlert error={error} />
      {error && (
        <Button variant="default" onClick={() => void refetch()}>
          Try again
        </Button>
      )}
      {data === null && (
        <Note>The chosen model has none of this face’s points, so it gives no confidence.</Note>
      )}
      {data && !error && (
        <>
          <Facts
            labelWidth={110}
            facts={[
              ['Face', confidenceText(data.confidence)],
              ['Expected NME', percent(data.error, 1)],
              ['Uncertain points', uncertain.length],
            ]}
          />
          <Note>
            NME is the mean error of the points, as a share of the distance between the outer eye corners.
          </Note>
          <ActionButton action={actions.leastConfident}>Least confident point</ActionButton>
        </>
      )}
    </Section>
  );
}

/** Shows the model's confidence in a face while it is being corrected. */
export function ConfidencePanel(): ReactElement | undefined {
  const { editor } = useAnnotate();
  const latest = useEditor(() => {
    const status = editor.frame?.status;
    return status === 'predicted' || status === 'corrected'
      ? JSON.stringify(fitQualityRequest(editor))
      : undefined;
  });
  const [debounced] = useDebouncedValue(latest, DEBOUNCE_MS);
  if (debounced === undefined) return undefined;
  return (
    <FitQualitySection request={JSON.parse(debounced) as FitQualityRequest} current={debounced === latest} />
  );
}

/** The suspects are counted after every edit, so counting stops at this number. */
const MAX_COUNT = 999;
const NOTES = { dismissed: 'Dismissed.', settled: 'Corrected or excluded since the audit.' };

/** This panel shows while the library has suspects, or if this frame was one. */
export function SuspectPanel(): ReactElement | undefined {
  const context = useAnnotate();
  const { editor } = context;
  const { data: waiting = 0 } = useQuery(trpc.review.waiting.queryOptions({ most: MAX_COUNT + 1 }));
  const active = useEditor((state) => state.active);
  const frameId = useNavigator(({ frame }) => frame?.id);
  const [debounced] = useDebouncedValue(frameId, DEBOUNCE_MS);

  const { data, error } = useQuery(
    trpc.review.ofFrame.queryOptions(debounced ? { frameId: debounced } : skipToken),
  );
  const suspects = (debounced === frameId && data) || [];
  const open = suspects.filter(({ state }) => state === 'open');
  useFlaggedPoints(open.find(({ face }) => face === active)?.points ?? []);
  if (waiting === 0 && suspects.length === 0) return undefined;
  return (
    <section className="section" aria-label="Audit">
      <Heading>Audit: {waiting > MAX_COUNT ? `${count(MAX_COUNT)}+` : count(waiting)} to review</Heading>
      <ActionButton action={actions.nextSuspect}>Next suspect</ActionButton>
      <ErrorAlert error={error} />
      {suspects.map((suspect) =>
        suspect.state === 'open' ? (
          <Anchor
            key={suspect.id}
            component="button"
            size="xs"
            ta="left"
            title="Select these points"
            onClick={() => {
              showSuspect(context, suspect);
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
        <ActionButton action={actions.renumber}>Renumber the points</ActionButton>
      )}
      {open.length > 0 && <ActionButton action={actions.dismiss}>Dismiss</ActionButton>}
    </section>
  );
}
