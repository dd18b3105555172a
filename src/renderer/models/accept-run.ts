import type { FrameFilter } from '../../contracts/library.ts';
import { api } from '../api/client.ts';
import { announce } from '../api/use-action.ts';
import { counted } from '../app/format.ts';

/** Frames that have a label keep it. */
export async function acceptRun(runId: number, filter?: FrameFilter): Promise<void> {
  announce(`Gave predicted labels to ${counted(await api.runs.accept.mutate({ runId, filter }), 'frame')}.`);
}
