import type { ReactElement } from 'react';
import { Button } from '@mantine/core';
import type { FrameFilter } from '../../contracts/library.ts';
import { useDialog } from '../forms/dialogs.tsx';
import { AdaptDialog } from './adapt-dialog.tsx';
import { PersonaliseDialog } from './personalise-dialog.tsx';
import { TrackDialog } from './track-dialog.tsx';
import { TrainDialog } from './train-dialog.tsx';

/** Starts a model's work from some frames of the library. */
export function ModelActions({ filter }: { filter: FrameFilter }): ReactElement {
  const open = useDialog();
  const subjectId = filter.subjectIds?.length === 1 ? filter.subjectIds[0] : undefined;
  return (
    <>
      <Button variant="light" onClick={() => open((dialog) => <TrainDialog {...dialog} filter={filter} />)}>
        Train…
      </Button>
      <Button
        variant="light"
        onClick={() => open((dialog) => <AdaptDialog {...dialog} subjectId={subjectId} />)}
      >
        Adapt…
      </Button>
      {!subjectId && (
        <Button
          variant="light"
          // A narrow window has no room for it. Models offers it too.
          visibleFrom="lg"
          onClick={() => open((dialog) => <PersonaliseDialog {...dialog} filter={filter} />)}
        >
          Personalise all…
        </Button>
      )}
      <Button variant="light" onClick={() => open((dialog) => <TrackDialog {...dialog} filter={filter} />)}>
        Track…
      </Button>
    </>
  );
}
