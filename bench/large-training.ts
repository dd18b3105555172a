import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { ModelWritten } from '../src/contracts/models.ts';
import { lineament, scratchFolder } from './command.ts';
import { atMost, type BenchRow } from './row.ts';
import { wildFolder } from './wild.ts';

const COPIES = 50;

/** The default preset and 68 points, on wild/train linked fifty times over, with no boxes supplied. */
export async function* benchLargeTraining(faces: string): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  const source = wildFolder(faces, 'train');
  for (let copy = 0; copy < COPIES; copy++) {
    const target = join(folder.path, 'faces', String(copy));
    mkdirSync(target, { recursive: true });
    for (const name of readdirSync(source)) symlinkSync(join(source, name), join(target, name));
  }
  const { result, seconds, megabytes } = await lineament<ModelWritten>(
    'train',
    '--base',
    'none',
    join(folder.path, 'faces'),
    '--out',
    join(folder.path, 'model'),
  );
  yield { name: `Training on ${result.card.faces} faces`, value: seconds, unit: 's' };
  yield atMost(`Training on ${result.card.faces} faces: peak memory`, megabytes, 'MB', 3000);
}
