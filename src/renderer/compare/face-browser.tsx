import { Group, Text, UnstyledButton } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import {
  IconLayoutColumns,
  IconLayoutGrid,
  IconPencil,
  IconSortDescending,
  IconZoomCancel,
} from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, type ReactElement } from 'react';
import type { ComparedSources } from '../../contracts/comparison.ts';
import { METRIC_NAMES, formatError } from '../../core/metrics/error-metrics.ts';
import { clamp } from '../../core/numbers.ts';
import { withUnit } from '../../core/report/score-text.ts';
import { counted } from '../../core/wording.ts';
import { trpc } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Empty, ErrorAlert } from '../app/layout.tsx';
import { useStudio } from '../app/studio.tsx';
import { overlaysOf } from '../canvas/overlay.ts';
import { Stepper } from '../canvas/stepper.tsx';
import { Thumbnail } from '../canvas/thumbnail.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { RemovablePill } from '../selection/condition-pills.tsx';
import type { ComparisonProps } from './compare-state.ts';
import { FrameComparison } from './frame-comparison.tsx';

const THUMBNAIL = 72;
const THUMBNAIL_PITCH = 80;
/** The library's filter holds their ids, and goes with each of its requests. */
const MAX_FRAMES_TO_LIBRARY = 10_000;

interface CellProps {
  sources: ComparedSources;
  frameId: number;
  legend: ComparisonProps['legend'];
  current: boolean;
  onClick: () => void;
}

function StripCell({ sources, frameId, legend, current, onClick }: CellProps): ReactElement {
  const { data } = useQuery(trpc.compare.frame.queryOptions({ ...sources, frameId }));
  const overlays = useMemo(
    () => data?.runs.flatMap(({ faces }, i) => overlaysOf(`run-${i}`, faces, legend[i]!.markerStyle)),
    [data, legend],
  );
  const name = data ? frameName(data.frame) : 'Loading';
  return (
    <UnstyledButton aria-label={name} title={name} aria-current={current} tabIndex={-1} onClick={onClick}>
      {data && <Thumbnail frame={data.frame} side={THUMBNAIL} overlays={overlays} />}
    </UnstyledButton>
  );
}

function PickPills({ browsing, browse, settings: { metric }, legend }: ComparisonProps): ReactElement {
  const { range, row, source } = browsing;
  const whose = source === undefined ? '' : `${legend[source]!.short}: `;
  const rangeText =
    range &&
    (range.to === undefined
      ? `${withUnit(range.from, metric, 1)} and over, or not found`
      : `${formatError(range.from, metric, 1)} to ${withUnit(range.to, metric, 1)}`);
  return (
    <>
      {row && <RemovablePill text={row.name} onRemove={() => browse({ row: undefined })} />}
      {range && (
        <RemovablePill
          text={`${whose}${METRIC_NAMES[metric]} ${rangeText}`}
          onRemove={() => browse({ range: undefined })}
        />
      )}
    </>
  );
}

/** The compared faces, or those that were picked, one at a time above a strip of their neighbours. */
export function FaceBrowser(props: ComparisonProps): ReactElement {
  const { request, comparison, legend, settings, change, browsing, browse } = props;
  const { range, row, source } = browsing;
  const { ref: strip, width } = useElementSize();
  const { go } = useStudio();
  const narrowed = Boolean(range ?? row);
  const ranked = narrowed || settings.worstFirst;
  const pick = { metric: settings.metric, range, source, row: row && { by: row.by, key: row.key } };
  const picked = useQuery(
    trpc.compare.pick.queryOptions(
      { ...request, pick },
      { enabled: ranked, placeholderData: keepPreviousData },
    ),
  );
  const { frameIds } = (ranked && picked.data) || comparison;
  const faces = ranked && picked.data ? picked.data.faces : comparison.runs[0]!.scores.faces;
  const within = (index: number): number => clamp(index, 0, frameIds.length - 1);
  const index = within(browsing.index);
  const cells = Math.max(1, Math.floor((width + 4) / THUMBNAIL_PITCH));
  const first = index - (index % cells);
  const sources = { runIds: request.runIds, authors: request.authors };
  const toggleSides = (): void => change({ sideBySide: !settings.sideBySide });
  const toggleOrder = (): void => {
    change({ worstFirst: !settings.worstFirst });
    browse({});
  };
  const frameId = frameIds[index];
  const correct = (): void =>
    go({
      screen: 'annotate',
      filter: { frameIds: frameIds.slice(first, first + MAX_FRAMES_TO_LIBRARY) },
      frameId,
    });
  useShortcuts({
    E: () => frameId && correct(),
    S: toggleSides,
    W: toggleOrder,
    PageDown: () => browse({ index: within(index + cells) }),
    PageUp: () => browse({ index: within(index - cells) }),
    Escape: () => narrowed && browse({ range: undefined, row: undefined }),
  });
  const stepper = (
    <Stepper
      index={index}
      total={frameIds.length}
      onStep={(step) => browse({ index: within(index + step) })}
    />
  );
  const tools = (
    <Group gap={2} wrap="nowrap">
      <IconButton label="Correct this label" keys="E" icon={IconPencil} onClick={correct} />
      <IconButton
        label="Side by side"
        keys="S"
        icon={IconLayoutColumns}
        onClick={toggleSides}
        aria-pressed={settings.sideBySide}
      />
    </Group>
  );
  return (
    <div className="column">
      {frameId ? (
        <FrameComparison {...props} frameId={frameId} stepper={stepper} tools={tools} />
      ) : (
        <Empty
          icon={IconZoomCancel}
          title="No face has an error in this range"
          text="Pick another range, or press Escape to see all faces."
        />
      )}
      <section className="panel ruled" aria-label="Faces">
        <ErrorAlert error={ranked ? picked.error : null} />
        <Group gap={6} wrap="nowrap" px={10} pt={2} h={32}>
          <Text size="xs" className="figures" component="output">
            {counted(faces, 'face')}
            {ranked && ', worst first'}
          </Text>
          <Group gap={6} wrap="nowrap" flex={1} miw={0}>
            <PickPills {...props} />
          </Group>
          {narrowed && frameId && frameIds.length <= MAX_FRAMES_TO_LIBRARY && (
            <IconButton
              label="Show these in the library"
              icon={IconLayoutGrid}
              onClick={() => go({ screen: 'library', filter: { frameIds } })}
            />
          )}
          <IconButton
            label="Worst first"
            keys="W"
            icon={IconSortDescending}
            disabled={narrowed}
            onClick={toggleOrder}
            aria-pressed={settings.worstFirst}
          />
        </Group>
        <div ref={strip} className="compare-strip">
          {frameIds.slice(first, first + cells).map((id, i) => (
            <StripCell
              key={id}
              sources={sources}
              frameId={id}
              legend={legend}
              current={first + i === index}
              onClick={() => browse({ index: first + i })}
            />
          ))}
        </div>
      </section>
    </div>
  );
}
