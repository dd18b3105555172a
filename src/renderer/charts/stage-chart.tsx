import { lazy, Suspense, type ReactElement } from 'react';

// The chart library is large, and the first screen does not need it.
const StageBars = lazy(() => import('./stage-bars.tsx'));

/** The training error after each stage of a cascade. */
export function StageChart({ errors, height }: { errors: readonly number[]; height: number }): ReactElement {
  return (
    <div style={{ height, maxWidth: 720 }}>
      <Suspense>
        <StageBars errors={errors} />
      </Suspense>
    </div>
  );
}
