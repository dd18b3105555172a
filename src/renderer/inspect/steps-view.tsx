import type { ReactElement } from 'react';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import { percent } from '../../core/wording.ts';
import { shapeOf } from '../schemes/templates.ts';
import { CanonicalImage, Figure, Legend, Marks } from './drawing.tsx';
import { indexed, MARK_RADIUS, stepName, type Inspected } from './inspected.ts';

function trails(from: readonly number[], to: readonly number[]): string {
  return from.map((x, i) => (i % 2 ? '' : `M${x} ${from[i + 1]}L${to[i]} ${to[i + 1]}`)).join('');
}

/** The thesis's figure 4. */
export function StepsView({ inspected }: { inspected: Inspected }): ReactElement {
  const { trace, step, scheme, look } = inspected;
  const { image, shape, label, previous, error, reader } = step;
  const marks = { radius: MARK_RADIUS, parts: scheme.parts };
  const errors = error && ` · NME ${percent(error.nme)} · RMSE ${error.rmse.toFixed(2)} px`;
  return (
    <>
      <div className="plates">
        <Figure
          region={trace.region}
          title={stepName(inspected)}
          detail={`in the canonical image of ${indexed('R', reader + 1)}${errors ?? ''}`}
        >
          <CanonicalImage {...image} />
          {previous && <path className="trails" d={trails(previous, shape)} />}
          {label && <Marks {...marks} shape={shapeOf(label)} look={LABEL_STYLE} />}
          <Marks {...marks} shape={shapeOf(shape)} look={look} />
        </Figure>
      </div>
      <Legend entries={{ Fit: look, ...(label && { Label: LABEL_STYLE }) }}>
        {previous ? 'White lines show the last move.' : 'The stages start from this shape.'}
      </Legend>
    </>
  );
}
