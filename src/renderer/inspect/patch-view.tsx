import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { PointerEvent, ReactElement } from 'react';
import type { HistogramGrid, Patch } from '../../core/models/interface/inspection.ts';
import { pointNames } from '../../core/shapes/point-names.ts';
import { distance, pointAt, presentPoints } from '../../core/shapes/shape.ts';
import { trpc } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { ErrorAlert } from '../app/layout.tsx';
import { SelectField } from '../forms/fields.tsx';
import { releasingKeys, useShortcuts } from '../forms/shortcuts.ts';
import { shapeOf } from '../schemes/templates.ts';
import { CanonicalImage, Figure, Legend, Marks, Pixels } from './drawing.tsx';
import { indexed, stepName, type Inspected } from './inspected.ts';

/** More strokes than this along a side could not be told apart. */
const MAX_STROKES = 24;

function gradientStrokes({ side, dx, dy }: Patch, strongest: number): string {
  const stride = Math.ceil(side / MAX_STROKES);
  const length = (1.6 * stride) / strongest;
  const strokes = dx.map((across, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    return x % stride || y % stride ? '' : `M${x} ${y}l${across * length} ${dy[i]! * length}`;
  });
  return strokes.join('');
}

/** A wedge for each bin, as long as its feature is large. */
function Histograms({ centre, cells, pitch, angles, values }: HistogramGrid): ReactElement[] {
  const spread = (0.8 * Math.PI) / angles.length;
  return Array.from({ length: cells * cells }, (_, cell) => {
    const x = centre.x + ((cell % cells) - (cells - 1) / 2) * pitch;
    const y = centre.y + (Math.floor(cell / cells) - (cells - 1) / 2) * pitch;
    const wedges = angles.map((angle, bin) => {
      const radius = (values[cell * angles.length + bin]! * pitch) / 2;
      const edge = (turn: number): string =>
        `${radius * Math.cos(angle + turn)} ${radius * Math.sin(angle + turn)}`;
      return `M0 0L${edge(-spread)}A${radius} ${radius} 0 0 1 ${edge(spread)}Z`;
    });
    return (
      <g key={cell} transform={`translate(${x} ${y})`} className="rose">
        <rect x={-pitch / 2} y={-pitch / 2} width={pitch} height={pitch} />
        <path d={wedges.join('')} />
      </g>
    );
  });
}

/** The thesis's figure 10. */
function PatchFigures({ patch }: { patch: Patch }): ReactElement {
  const { side, point, pixels, dx, dy, grids } = patch;
  const region = { x: -0.5, y: -0.5, width: side, height: side };
  const magnitudes = dx.map((across, i) => Math.hypot(across, dy[i]!));
  const strongest = Math.max(1, ...magnitudes);
  return (
    <div className="plate-row patches">
      <Figure region={region} title="Patch" detail={`${side} × ${side} px`}>
        <Pixels width={side} greys={pixels} />
        <circle className="chosen" cx={point.x} cy={point.y} r={side / 40} />
      </Figure>
      <Figure region={region} title="Gradient" detail={`up to ${Math.round(strongest)} levels`}>
        <Pixels width={side} greys={magnitudes.map((magnitude) => (130 * magnitude) / strongest)} />
        <path className="strokes" d={gradientStrokes(patch, strongest)} />
      </Figure>
      {grids.map((grid, index) => {
        const { centre, cells, pitch, angles } = grid;
        const width = cells * pitch;
        return (
          <Figure
            key={index}
            region={{ x: centre.x - width / 2, y: centre.y - width / 2, width, height: width }}
            title="HOG"
            detail={`${cells}×${cells}×${angles.length}, every ${pitch} px`}
          >
            <Pixels width={side} greys={pixels.map((grey) => 0.4 * grey)} />
            <Histograms {...grid} />
          </Figure>
        );
      })}
    </div>
  );
}

interface Props {
  inspected: Inspected;
  point: number | undefined;
  onPoint: (point: number) => void;
}

export function PatchView({ inspected, point: wanted, onPoint }: Props): ReactElement {
  const { request, trace, index, step, scheme, look } = inspected;
  const count = scheme.pointCount;
  const point = wanted !== undefined && wanted < count ? wanted : (scheme.eyeCorners?.[0] ?? 0);
  const { data: patch, error } = useQuery(
    trpc.inspect.patch.queryOptions({ ...request, step: index, point }, KEEP_LAST),
  );
  useShortcuts(
    { N: () => onPoint((point + 1) % count), B: () => onPoint((point + count - 1) % count) },
    /N|B/,
  );

  const shape = shapeOf(step.shape);
  const pick = ({ currentTarget, clientX, clientY }: PointerEvent<SVGSVGElement>): void => {
    const at = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()!.inverse());
    const gap = (other: number): number => distance(pointAt(shape, other), at);
    onPoint(presentPoints(shape).reduce((best, other) => (gap(other) < gap(best) ? other : best)));
  };
  const { points, scale } = trace.stages[step.reader]!;
  const stage = indexed('R', step.reader + 1);
  const side = (patch?.side ?? 0) / scale;
  const { x, y } = pointAt(shape, point);
  return (
    <>
      <ErrorAlert error={error} />
      <div className="plates stacked">
        <div className="plate-row picking">
          <Figure
            region={trace.region}
            title={stepName(inspected)}
            detail={`as ${stage} sees it`}
            onPointerDown={pick}
          >
            <CanonicalImage {...step.image} />
            <Marks shape={shape} look={look} radius={trace.region.height / 100} stressed={points} />
            <rect className="chosen" x={x - side / 2} y={y - side / 2} width={side} height={side} />
          </Figure>
          <div className="section patch-notes" {...releasingKeys}>
            <SelectField
              label="Point"
              description="Click the face, or step with B and N."
              searchable
              data={pointNames(scheme).map((name, value) => ({ value, label: `${value} ${name}` }))}
              value={point}
              onChange={onPoint}
            />
            <Text size="xs" component="output">
              {points.length === count
                ? `${stage} reads a patch at every point.`
                : `${stage} reads a patch at ${points.length} of the ${count} points, and moves them all. `}
              {!points.includes(point) && <b>This one has none: you see what its patch would hold.</b>}
            </Text>
            {index === trace.steps.length - 1 && (
              <Text size="xs">
                The fit ends here, so no stage reads these patches. Step back to see those that were read.
              </Text>
            )}
          </div>
        </div>
        {patch && <PatchFigures patch={patch} />}
      </div>
      <Legend entries={{ [points.length === count ? 'Fit' : 'Has a patch; a white outline has none']: look }}>
        Strokes and wedges point from dark to light.
      </Legend>
    </>
  );
}
