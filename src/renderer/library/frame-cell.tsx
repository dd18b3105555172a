import { memo, useMemo, type ReactElement } from 'react';
import type { FrameSort } from '../../contracts/library.ts';
import { fieldOf, leadingValueOf, ofMethod } from '../../core/measures/registry.ts';
import type { Metadata } from '../../core/records/frame.ts';
import { LABEL_STYLE, OTHER_STYLES } from '../../core/report/marker-styles.ts';
import { percent } from '../../core/wording.ts';
import type { FrameSummary } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { overlaysOf } from '../canvas/overlay.ts';
import { Thumbnail } from '../canvas/thumbnail.tsx';
import { headsOf } from '../measures/pose/readings.ts';
import { valueText } from '../measures/readings.ts';
import { FrameFlags, StatusIcon, flagsOf, markNames } from './status.tsx';

export const RUN_STYLE = OTHER_STYLES[0]!;

/** The arrow's length for a gaze at right angles to the camera, in per cent of the thumbnail's width. */
const FULL_LENGTH = 60;
const MAX_LENGTH = 48;

/** The gaze of an eye crop, from its centre. The vector's x runs right and its y down, as the picture's do. */
function GazeArrow({ metadata, side }: { metadata: Metadata; side: number }): ReactElement | null {
  const { eye, gazeX, gazeY } = metadata;
  if (eye === undefined || typeof gazeX !== 'number' || typeof gazeY !== 'number') return null;
  const length = Math.min(MAX_LENGTH, FULL_LENGTH * Math.hypot(gazeX, gazeY));
  const head = Math.min(6, length / 2);
  return (
    <svg className="gaze-arrow" width={side} height={side} viewBox="-50 -50 100 100" aria-hidden>
      <path
        transform={`rotate(${(Math.atan2(gazeY, gazeX) * 180) / Math.PI})`}
        d={`M0 0H${length}m${-head} ${-head / 2}L${length} 0l${-head} ${head / 2}`}
      />
    </svg>
  );
}

/** The value by which the frame is sorted or filtered, as text. */
function sortValueOf(
  { run, metadata, measurements }: FrameSummary,
  sort: FrameSort | undefined,
): string | undefined {
  if (sort?.by === 'metadata') {
    const value = metadata[sort.key];
    return typeof value === 'number' ? String(Number(value.toFixed(3))) : value;
  }
  if (sort?.by === 'measure') {
    const value = leadingValueOf(measurements, sort);
    return value === undefined ? undefined : valueText(fieldOf(sort), value);
  }
  if (!run) return undefined;
  if (run.faces.length === 0) return 'Not found';
  return sort?.by === 'confidence' || run.error === null ? run.confidence?.toFixed(2) : percent(run.error);
}

/** The cell's contents as text, for screen readers. */
export function cellLabel(frame: FrameSummary, sort: FrameSort | undefined): string {
  return [...flagsOf(frame), ...frame.tags, sortValueOf(frame, sort), frameName(frame), frame.status]
    .filter(Boolean)
    .join(', ');
}

interface Props {
  frame: FrameSummary;
  side: number;
  sort: FrameSort | undefined;
}

/** A cell's contents are memoised, so that scrolling does not render them again. */
export const FrameCell = memo(function FrameCell({ frame, side, sort }: Props): ReactElement {
  const { faces, run } = frame;
  const measurement = sort?.by === 'measure' ? ofMethod(frame.measurements, sort) : undefined;
  const overlays = useMemo(
    () => [
      ...overlaysOf('label', faces, LABEL_STYLE),
      ...overlaysOf('run', run?.faces ?? [], RUN_STYLE),
      ...headsOf(measurement).map((axes, i) => ({ key: `pose ${i}`, style: LABEL_STYLE, axes })),
    ],
    [faces, run, measurement],
  );
  const sortValue = sortValueOf(frame, sort);
  return (
    <>
      <Thumbnail frame={frame} side={side} overlays={overlays} />
      <GazeArrow metadata={frame.metadata} side={side} />
      <FrameFlags frame={frame} />
      {sortValue && <span className="cell-value figures">{sortValue} </span>}
      <div className="cell-caption" title={[frameName(frame), ...markNames(frame)].join('\n')}>
        <StatusIcon status={frame.status} />
        <span>
          <bdi>{frameName(frame)}</bdi>
        </span>
      </div>
    </>
  );
});
