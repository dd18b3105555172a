import { liveFrame, recordingRequest } from '../../../contracts/live.ts';
import { procedure, router } from '../../api/procedures.ts';
import { startRecording } from './recordings.ts';

export const live = router({
  frame: procedure.input(liveFrame).mutation(({ ctx, input }) => ctx.live.fit(input)),
  startRecording: procedure
    .input(recordingRequest)
    .mutation(({ ctx, input }) => startRecording(ctx.library, input)),
});
