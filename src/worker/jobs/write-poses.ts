import type { Handler } from '../job-context.ts';
import { writePoseTable } from '../pose-table.ts';

export const writePoses: Handler<'writePoses'> = ({ out, overwrite, total }, context) =>
  writePoseTable({ path: out, overwrite }, async (add) => {
    let done = 0;
    for await (const frame of context.input()) {
      context.signal.throwIfAborted();
      add(frame, frame.head);
      context.progress({ step: 'Exporting', done: ++done, total });
    }
  });
