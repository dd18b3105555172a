import { Group, Paper, Text } from '@mantine/core';
import { IconCircle } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement, type ReactNode } from 'react';
import { faceOf } from '../../contracts/face-json.ts';
import type { FaceJson } from '../../contracts/library.ts';
import type { ErrorMetric } from '../../core/metrics/error-metrics.ts';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';
import { withUnit } from '../../core/report/score-text.ts';
import { pointTitle } from '../../core/shapes/point-names.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { boundingBox, boxSize, pointAt } from '../../core/shapes/shape.ts';
import { trpc, type Outputs } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { frameName } from '../app/format.ts';
import { ErrorAlert } from '../app/layout.tsx';
import { confidenceText } from '../canvas/confidence.ts';
import { FrameCanvas } from '../canvas/frame-canvas.tsx';
import { useSharedView, type SharedView } from '../canvas/landmark-canvas.tsx';
import { MarkerIcon } from '../canvas/markers.tsx';
import { FLAG_COLOUR, overlaysOf, type Overlay } from '../canvas/overlay.ts';
import { CheckField } from '../forms/fields.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import type { ComparisonProps } from './compare-state.ts';

/** The view zooms to this share of the face. */
const CLOSE_UP = 0.4;

interface PointCloseUp {
  text: string;
  /** What to frame. */
  area: Overlay;
  /** What to draw. */
  mark: Overlay;
}

/** The key U zooms to the least confident point of some runs' faces, then to the next. F or another frame ends that. */
function useLeastConfidentPoint(
  frameId: number,
  runs: readonly { faces: FaceJson[]; markerStyle: MarkerStyle }[],
  [, setViewpoint]: SharedView,
): PointCloseUp | undefined {
  const [visit, setVisit] = useState<{ frameId: number; rank: number }>();
  const rank = visit?.frameId === frameId ? visit.rank : -1;
  const points = runs
    .flatMap(({ faces, markerStyle }) =>
      faces.flatMap(
        (face) =>
          face.pointConfidence?.map((confidence, point) => ({ face, markerStyle, point, confidence })) ?? [],
      ),
    )
    .filter(({ face, point }) => !face.landmarks?.hidden?.includes(point))
    .sort((a, b) => a.confidence - b.confidence);
  useShortcuts({
    F: () => setVisit(undefined),
    U() {
      if (points.length === 0) return;
      setVisit({ frameId, rank: (rank + 1) % points.length });
      setViewpoint({ framing: 'faces' });
    },
  });
  if (!points[rank]) return undefined;
  const { face, markerStyle, point, confidence } = points[rank];
  const landmarks = faceOf(face).landmarks!;
  const { x, y } = pointAt(landmarks.points, point);
  const side = CLOSE_UP * boxSize(boundingBox(landmarks.points));
  const square = (size: number): Overlay => ({
    key: 'least-confident',
    style: markerStyle,
    box: { x: x - size / 2, y: y - size / 2, width: size, height: size },
  });
  return {
    text: `${pointTitle(schemeById(landmarks.scheme), point)} · confidence ${confidenceText(confidence)}`,
    area: square(side),
    mark: square(side / 8),
  };
}

interface Props extends ComparisonProps {
  frameId: number;
  /** These go at the two ends of the bar. */
  stepper: ReactNode;
  tools: ReactNode;
}

function errorText({ scores }: Outputs['compare']['frame']['runs'][number], metric: ErrorMetric): string {
  const errors = scores.map(({ found, [metric]: error }) => {
    if (!found) return 'not found';
    return error === null ? '–' : `${metric === 'nme' ? 'NME' : 'RMSE'} ${withUnit(error, metric)}`;
  });
  return errors.join(', ');
}

function confidenceNote({ faces }: Outputs['compare']['frame']['runs'][number]): string {
  const values = faces.flatMap(({ confidence }) =>
    confidence === undefined ? [] : confidenceText(confidence),
  );
  return values.length > 0 ? ` · confidence ${values.join(', ')}` : '';
}

export function FrameComparison(props: Props): ReactElement {
  const { request, comparison, legend, settings, frameId, stepper, tools } = props;
  const [hidden, setHidden] = useState<string[]>([]);
  const shared = useSharedView();
  const { runIds, authors } = request;
  const { data, error } = useQuery(trpc.compare.frame.queryOptions({ runIds, authors, frameId }, KEEP_LAST));
  const { referenceName } = comparison;
  const layers = (
    data
      ? [
          {
            key: 'label',
            name: referenceName,
            text: referenceName,
            markerStyle: LABEL_STYLE,
            faces: data.reference,
          },
          ...legend.map(({ name, short, markerStyle }, i) => {
            const run = data.runs[i]!;
            return {
              key: `run-${i}`,
              name,
              text: `${short} ${errorText(run, settings.metric)}${confidenceNote(run)}`,
              markerStyle,
              faces: run.faces,
            };
          }),
        ]
      : []
  ).map((layer) => ({ ...layer, overlays: overlaysOf(layer.key, layer.faces, layer.markerStyle) }));
  const shown = layers.filter(({ key }) => !hidden.includes(key));
  const [references, others] = [
    shown.filter((one) => one === layers[0]),
    shown.filter((one) => one !== layers[0]),
  ];
  const closeUp = useLeastConfidentPoint(frameId, others, shared);
  // Side by side, each source is drawn over the reference. A single source is shown beside the reference instead.
  const separate = others.length > 1 ? others.map((one) => [...references, one]) : shown.map((one) => [one]);
  // An odd number of panes would leave a hole in the grid, so a pane with every layer is added.
  const panes =
    settings.sideBySide && separate.length > 1
      ? [...separate, ...(separate.length % 2 ? [shown] : [])]
      : [shown];
  const columns = panes.length > 4 ? 3 : Math.min(2, panes.length);
  return (
    <>
      <div className="bar">
        {stepper}
        <Text size="sm" fw={600} truncate flex={1}>
          {data && frameName(data.frame)}
        </Text>
        {tools}
      </div>
      <ErrorAlert error={error} />
      <div className="compare-panes" style={{ gridTemplateColumns: `repeat(${columns}, 1fr)` }}>
        {data &&
          panes.map((pane, i) => (
            <div key={i} className="compare-pane">
              <FrameCanvas
                frame={data.frame}
                overlays={[...pane.flatMap(({ overlays }) => overlays), ...(closeUp ? [closeUp.mark] : [])]}
                framed={closeUp ? [closeUp.area] : layers[0]!.overlays}
                shared={shared}
                tools={i === panes.length - 1}
              />
              {pane !== shown && (
                <Paper className="compare-pane-title compare-name" px={6} py={1} fz={11}>
                  <MarkerIcon {...pane.at(-1)!.markerStyle} /> {pane.at(-1)!.text}
                </Paper>
              )}
            </div>
          ))}
      </div>
      <Group className="legend panel" role="group" aria-label="Shown on the picture">
        {layers.map(({ key, name, text, markerStyle }) => (
          <CheckField
            key={key}
            color="gray"
            checked={!hidden.includes(key)}
            onChange={(checked) => {
              setHidden(checked ? hidden.filter((other) => other !== key) : [...hidden, key]);
            }}
            label={
              <span className="figures compare-name" title={name} style={{ maxWidth: 320 }}>
                <MarkerIcon {...markerStyle} /> {text}
              </span>
            }
          />
        ))}
        {(closeUp ??
          shown.some(({ overlays }) => overlays.some(({ flagged: doubtful }) => doubtful?.length))) && (
          <Text size="xs" className="compare-name">
            <IconCircle size={12} stroke={3} color={FLAG_COLOUR} /> {closeUp?.text ?? 'Doubtful (U)'}
          </Text>
        )}
      </Group>
    </>
  );
}
