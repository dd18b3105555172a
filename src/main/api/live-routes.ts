import { liveFrame, recordingRequest } from '../../contracts/live.ts';
import { startRecording } from '../library/recordings.ts';
import { procedure, router } from './procedures.ts';

export const live = router({
  frame: procedure.input(liveFrame).mutation(({ ctx, input }) => ctx.liveLane.fit(input)),
  startRecording: procedure
    .input(recordingRequest)
    .mutation(({ ctx, input }) => startRecording(ctx.library, input)),
});
