import { Suspense, lazy, type ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { measures } from '../../core/measures/registry.ts';
import { DialogItem } from '../forms/dialogs.tsx';
import { EstimateDialog } from './estimate-dialog.tsx';

/** Its tables come with the charts, which the first screen does not wait for. */
const ScoresDialog = lazy(() => import('./pose/scores-dialog.tsx'));

export function PoseReportDialog(props: { filter: FrameFilter }): ReactElement {
  return (
    <Suspense>
      <ScoresDialog {...props} />
    </Suspense>
  );
}

export function MeasureItems({ filter }: { filter: FrameFilter }): ReactElement {
  return (
    <>
      {measures.map((measure) => (
        <DialogItem key={measure.name} dialog={<EstimateDialog measure={measure} filter={filter} />}>
          Estimate {measure.label}…
        </DialogItem>
      ))}
      <DialogItem dialog={<PoseReportDialog filter={filter} />}>Head pose report…</DialogItem>
    </>
  );
}
