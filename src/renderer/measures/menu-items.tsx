import { lazy, Suspense, type ReactElement } from 'react';
import { Menu } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import { useDialog, type DialogProps } from '../forms/dialogs.tsx';
import { EstimateDialog } from './estimate-dialog.tsx';

/** Its tables come with the charts, which the first screen does not wait for. */
const ScoresDialog = lazy(async () => ({ default: (await import('./pose/scores-dialog.tsx')).ScoresDialog }));

export function PoseReportDialog(props: DialogProps & { filter: FrameFilter }): ReactElement {
  return (
    <Suspense>
      <ScoresDialog {...props} />
    </Suspense>
  );
}

export function PoseItems({ filter }: { filter: FrameFilter }): ReactElement {
  const open = useDialog();
  return (
    <>
      <Menu.Item onClick={() => open((dialog) => <EstimateDialog {...dialog} filter={filter} />)}>
        Estimate head pose…
      </Menu.Item>
      <Menu.Item onClick={() => open((dialog) => <PoseReportDialog {...dialog} filter={filter} />)}>
        Head pose report…
      </Menu.Item>
    </>
  );
}
