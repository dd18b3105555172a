import type { ReactElement } from 'react';
import type { FrameFilter } from '../../contracts/library.ts';
import { DialogButton } from '../forms/dialogs.tsx';
import { AdaptDialog } from './adapt-dialog.tsx';
import { PersonaliseDialog } from './personalise-dialog.tsx';
import { TrackDialog } from './track-dialog.tsx';
import { TrainDialog } from './train-dialog.tsx';

/** Starts a model's work from some frames of the library. */
export function ModelActions({ filter }: { filter: FrameFilter }): ReactElement {
  const subjectId = filter.subjectIds?.length === 1 ? filter.subjectIds[0] : undefined;
  return (
    <>
      <DialogButton variant="light" dialog={<TrainDialog filter={filter} />}>
        Train…
      </DialogButton>
      <DialogButton variant="light" dialog={<AdaptDialog subjectId={subjectId} />}>
        Adapt…
      </DialogButton>
      {!subjectId && (
        <DialogButton
          variant="light"
          // A narrow window has no room for it. Models offers it too.
          visibleFrom="lg"
          dialog={<PersonaliseDialog filter={filter} />}
        >
          Personalise all…
        </DialogButton>
      )}
      <DialogButton variant="light" dialog={<TrackDialog filter={filter} />}>
        Track…
      </DialogButton>
    </>
  );
}
