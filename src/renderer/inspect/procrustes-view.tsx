import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { DEGREE } from '../../core/head-geometry/angles.ts';
import { thesisPoints } from '../../core/models/interface/inspection.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';
import { trpc } from '../api/client.ts';
import { KEEP_LAST } from '../api/queries.ts';
import { ErrorAlert } from '../app/layout.tsx';
import { CheckField } from '../forms/fields.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { shapeOf } from '../schemes/templates.ts';
import { CanonicalImage, Figure, Legend, Marks } from './drawing.tsx';
import { MARK_RADIUS, stepName, type Inspected } from './inspected.ts';

// The thesis's colours.
const MEAN: MarkerStyle = { colour: '#ffd43b', marker: 'diamond' };
const BEFORE: MarkerStyle = { colour: '#22b84f', marker: 'square' };
const AFTER: MarkerStyle = { colour: '#fa3e3e', marker: 'triangle' };

/** The thesis's figure 11. */
export function ProcrustesView({ inspected }: { inspected: Inspected }): ReactElement {
  const { request, index, scheme } = inspected;
  const [wantsTen, setWantsTen] = useState(false);
  const ten = thesisPoints(scheme).length;
  const thesisTen = wantsTen && ten > 1;
  useShortcuts({ T: () => setWantsTen(!wantsTen) });
  const { data, error } = useQuery(
    trpc.inspect.procrustes.queryOptions({ ...request, step: index, thesisTen }, KEEP_LAST),
  );
  const marks = (shape: number[], look: MarkerStyle): ReactElement => (
    <Marks
      shape={shapeOf(shape).map((value, i) => (data!.points.includes(i >> 1) ? value : NaN))}
      look={look}
      parts={thesisTen ? [] : scheme.parts}
      radius={(thesisTen ? 2.2 : 1.3) * MARK_RADIUS}
    />
  );
  const degrees = (data?.angle ?? 0) / DEGREE;
  return (
    <>
      <ErrorAlert error={error} />
      <div className="plates stacked">
        {data && (
          <>
            <Text size="sm" ta="center" component="output">
              {stepName(inspected)} turns by <b>{Math.abs(degrees).toFixed(1)}°</b>{' '}
              {degrees < 0 ? 'anticlockwise' : 'clockwise'} onto the mean shape, measured on{' '}
              {data.points.length} points.
            </Text>
            <div className="plate-row">
              <Figure
                region={data.region}
                title="Before"
                detail={`Procrustes distance ${data.before.distance.toFixed(3)}`}
              >
                <CanonicalImage {...data.before.image} />
                {marks(data.mean, MEAN)}
                {marks(data.before.shape, BEFORE)}
              </Figure>
              <Figure
                region={data.region}
                title="After"
                detail={`Procrustes distance ${data.after.distance.toFixed(3)}`}
              >
                <CanonicalImage {...data.after.image} />
                {marks(data.mean, MEAN)}
                {marks(data.after.shape, AFTER)}
              </Figure>
            </div>
          </>
        )}
      </div>
      <Legend entries={{ 'Mean shape': MEAN, 'Before rotation': BEFORE, 'After rotation': AFTER }}>
        <CheckField
          label={`The thesis's ten points${ten < 10 ? `, of which it has ${ten}` : ''} (T)`}
          disabled={ten < 2}
          checked={thesisTen}
          onChange={setWantsTen}
        />
      </Legend>
    </>
  );
}
