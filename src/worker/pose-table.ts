import type { PosedFace } from '../core/measures/pose/estimator.ts';
import type { Frame } from '../core/records/frame.ts';
import { POSE_COLUMNS, poseCells } from '../formats/exporters/pose-cells.ts';
import { formatRow } from '../formats/table.ts';
import { frameCells } from './frame-rows.ts';
import { writeWholeFile } from './output.ts';

/** Gives `run` a way to add rows to a CSV of poses. */
export function writePoseTable<Result>(
  out: { path: string; overwrite: boolean },
  run: (add: (frame: Frame, head: PosedFace | undefined) => void) => Promise<Result>,
): Promise<Result> {
  return writeWholeFile(out.path, out, (file) => {
    file.write(formatRow(['file', 'frame', 'success', ...POSE_COLUMNS]));
    return run((frame, head) =>
      file.write(formatRow([...frameCells(frame), head ? 1 : 0, ...poseCells(head)])),
    );
  });
}
