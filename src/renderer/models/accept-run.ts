import type { FrameFilter } from '../../contracts/library.ts';
import { counted } from '../../core/wording.ts';
import { announce } from '../api/actions.ts';
import { api } from '../api/client.ts';

/** Frames that have a label keep it. */
export async function acceptRun(runId: number, filter?: FrameFilter): Promise<void> {
  announce(`Gave predicted labels to ${counted(await api.runs.accept.mutate({ runId, filter }), 'frame')}.`);
}
