/** Every feature's whole command, on a small input and on one ten times as large. */
import { lineament, scratchFolder } from './command.ts';
import { faceFeatures } from './features/faces.ts';
import { Bench, type Feature } from './features/feature.ts';
import { formatFeatures } from './features/formats.ts';
import { growth, SCALE } from './features/growth.ts';
import { upkeepFeatures } from './features/upkeep.ts';
import type { BenchRow } from './row.ts';

const FEATURES = [...formatFeatures, ...upkeepFeatures, ...faceFeatures];

async function cpuSecondsOf(feature: Feature, bench: Bench, size: number): Promise<number> {
  const command = await feature.command(bench, size);
  const { result, cpuSeconds } = await lineament<Record<string, number | unknown[]>>(...command);
  const counted = feature.counted ? result[feature.counted] : size;
  const done = Array.isArray(counted) ? counted.length : (counted ?? 0);
  if (done < size) throw new Error(`"${feature.name}" did ${done} of ${size} ${feature.unit}.`);
  return cpuSeconds;
}

export async function* benchFeatures(faces: string, features = FEATURES): AsyncGenerator<BenchRow> {
  using smallFolder = scratchFolder();
  using largeFolder = scratchFolder();
  const [small, large] = [new Bench(smallFolder.path, faces), new Bench(largeFolder.path, faces)];
  for (const feature of features) {
    const seconds = [
      await cpuSecondsOf(feature, small, feature.size),
      await cpuSecondsOf(feature, large, SCALE * feature.size),
    ];
    yield growth(feature, seconds, 'CPU s');
  }
}
