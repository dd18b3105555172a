import './timeline-plot.css';
import type { ReactElement } from 'react';
import { useQuery } from '@tanstack/react-query';
import { line } from 'd3-shape';
import { NO_HEAD } from '../../contracts/measures.ts';
import { POSE_CLASSES } from '../../core/head-geometry/angles.ts';
import { ANGLES, type Angle } from '../../core/measures/pose/pose-tally.ts';
import { trpc, type FrameSummary } from '../api/client.ts';
import { POSE_LOOKS } from '../canvas/pose-looks.ts';
import { className, degrees } from './pose/pose-text.ts';
import { useAnnotate, useEditor } from '../annotate/action-buttons.tsx';
import { ESTIMATES, POINTS, trueReading, type Reading } from './frame-readings.ts';
import { sameClip } from '../annotate/navigator.ts';
import { useStore } from '../app/store.ts';

const PENS: Record<Angle, { colour: string; width: number }> = {
  yaw: { colour: 'var(--mantine-color-text)', width: 2 },
  pitch: { colour: 'var(--mantine-color-grape-5)', width: 1.25 },
  roll: { colour: 'var(--mantine-color-green-6)', width: 1.25 },
};
/** The plot reaches the least of these that holds its angles. The band of classes lies under it. */
const REACHES = [30, 60, 90, 120, 180];
const BAND = 0.3;

/** A line for each clip, broken where a frame has no angle. Places are across, and degrees up. */
function trace(frames: (FrameSummary | undefined)[], angles: (number | undefined)[]): string {
  const points = angles.flatMap((angle, i): [number, number][] => {
    const [before, frame] = [frames[i - 1], frames[i]];
    const point: [number, number] = [i + 0.5, -(angle ?? NaN)];
    return before && frame && !sameClip(before, frame) ? [[i, NaN], point] : [point];
  });
  return line().defined(([, y]) => !Number.isNaN(y))(points) ?? '';
}

function readingText({ pose, poseClass }: Reading): string {
  const angles = ANGLES.flatMap((angle) =>
    pose[angle] === undefined ? [] : `${angle} ${degrees(pose[angle])}`,
  );
  return [className(poseClass ?? NO_HEAD), ...angles].join(', ');
}

function Plot({ ids }: { ids: readonly number[] }): ReactElement {
  const { editor } = useAnnotate();
  const { navigator } = editor;
  const loaded = useStore(editor.labels, (state) => state.frames);
  const current = ids.indexOf(useStore(navigator, ({ frame }) => frame?.id ?? 0));
  const frames = ids.map((id) => loaded.get(id));
  // One source throughout, since a change of source would pass for a turn of the head.
  const source = ESTIMATES.find(({ read }) => frames.some((frame) => frame && read(frame))) ?? POINTS;
  const readings = frames.map((frame) => frame && source.read(frame));
  const truths = frames.map((frame) => frame && trueReading(frame)?.pose.yaw);
  const curves = ANGLES.map((angle) => readings.map((reading) => reading?.pose[angle]));
  const widest = Math.max(0, ...[...curves.flat(), ...truths].map((angle) => Math.abs(angle ?? 0)));
  const reach = REACHES.find((one) => widest <= 1.1 * one) ?? widest;
  const [top, bottom, band] = [-1.15 * reach, 1.15 * reach, BAND * reach];
  const hasTruth = truths.some((yaw) => yaw !== undefined);
  return (
    <div className="pose-strip">
      <svg
        className="pose-plot"
        role="img"
        aria-label="Head pose in the nearby frames"
        viewBox={`0 ${top} ${ids.length} ${bottom + band - top}`}
        preserveAspectRatio="none"
      >
        <path d={`M0 0H${ids.length}`} stroke="var(--mantine-color-dimmed)" strokeOpacity={0.4} />
        {readings.map((reading, i) =>
          reading?.poseClass ? (
            <rect
              key={ids[i]}
              data-class={reading.poseClass}
              {...{ x: i, y: bottom, width: 1, height: band }}
              fill={POSE_LOOKS[reading.poseClass].colour}
              shapeRendering="crispEdges"
            />
          ) : undefined,
        )}
        <path d={trace(frames, truths)} stroke={PENS.yaw.colour} strokeWidth={1.5} strokeDasharray="0.1 4" />
        {ANGLES.map((angle, i) => (
          <path
            key={angle}
            d={trace(frames, curves[i]!)}
            stroke={PENS[angle].colour}
            strokeWidth={PENS[angle].width}
          />
        ))}
        {readings.map((reading, i) => (
          <rect
            key={ids[i]}
            {...{ x: i, y: top, width: 1, height: bottom - top }}
            fill={i === current ? 'var(--mantine-primary-color-filled)' : 'transparent'}
            fillOpacity={0.25}
            onClick={() => editor.run(() => navigator.goTo(navigator.state.ids!.indexOf(ids[i]!)))}
          >
            {reading && <title>{readingText(reading)}</title>}
          </rect>
        ))}
      </svg>
      <div className="pose-legend">
        <span>
          {source.name}, ±{Math.round(reach)}°
        </span>
        {ANGLES.map((angle) => (
          <span key={angle}>
            <i style={{ borderTop: `2px solid ${PENS[angle].colour}` }} />
            {angle}
          </span>
        ))}
        {hasTruth && (
          <span>
            <i style={{ borderTop: `2px dotted ${PENS.yaw.colour}` }} />
            true yaw
          </span>
        )}
        {POSE_CLASSES.map((name, i) => (
          <span key={name} style={{ marginLeft: i ? undefined : 'auto' }}>
            <i style={{ height: 7, background: POSE_LOOKS[name].colour }} />
            {name}
          </span>
        ))}
      </div>
    </div>
  );
}

/** Angles and class under the timeline's frames. It does not come and go with them, which would move the picture. */
export function PoseStrip({ ids }: { ids: readonly number[] }): ReactElement | undefined {
  const datasetId = useStore(useAnnotate().editor.navigator, ({ frame }) => frame?.datasetId);
  const axes = useEditor((state) => state.axes);
  const { data: posed = [] } = useQuery(trpc.poses.datasets.queryOptions());
  return ids.length > 0 && (axes || posed.includes(datasetId ?? 0)) ? <Plot ids={ids} /> : undefined;
}
