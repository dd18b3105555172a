/** What is done to a library as a whole. */
import { cpSync } from 'node:fs';
import { lineament } from '../command.ts';
import type { Bench, Feature } from './feature.ts';
import { exported, FRAMES, ptsLibrary } from './formats.ts';

async function copiedLibrary(bench: Bench, size: number, path = bench.fresh()): Promise<string> {
  cpSync(await ptsLibrary(bench, size), path, { recursive: true });
  return path;
}

async function importingResults(bench: Bench, size: number, library: string): Promise<string[]> {
  return ['runs', 'import', await exported(bench, size, 'csv'), 'data', '--library', library];
}

const commands: Record<string, Feature['command']> = {
  "import another tool's results": async (bench, size) =>
    importingResults(bench, size, await copiedLibrary(bench, size)),
  'compare, with a report': async (bench, size) => {
    const library = await copiedLibrary(bench, size);
    await lineament(...(await importingResults(bench, size, library)));
    return ['compare', '1', '--library', library, '--out', bench.fresh()];
  },
  'merge approvals': async (bench, size) => {
    const theirs = await copiedLibrary(bench, size);
    await lineament('labels', 'approve', 'data', '--library', theirs);
    return ['merge', theirs, '--library', await copiedLibrary(bench, size)];
  },
};

export const upkeepFeatures: Feature[] = Object.entries(commands).map(([name, command]) => ({
  name,
  size: FRAMES,
  unit: 'frames',
  command,
}));
