import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { PointerEvent, ReactElement } from 'react';
import { pointNames } from '../../core/shapes/point-names.ts';
import { distance, pointAt, presentPoints } from '../../core/shapes/shape.ts';
import { trpc } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { SelectField } from '../forms/fields.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { releasingKeys } from '../schemes/focus.ts';
import { shapeOf } from '../schemes/templates.ts';
import { CanonicalImage, Figure, Legend, Marks } from './drawing.tsx';
import { indexed, stepName, type Inspected } from './inspected.ts';
import { PatchFigures } from './patch-figures.tsx';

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
