/** `npm run bench -- [--faces DIR] [PART...]`: prints a Markdown table, and fails if a target is missed. */
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { scratchFolder } from './command.ts';
import { benchDlib, benchImages } from './dlib.ts';
import { benchLargeTraining } from './large-training.ts';
import { benchLibrary } from './library.ts';
import { benchBundled, benchPresets, type TrainedPreset } from './presets.ts';
import { benchRefit } from './refit.ts';
import type { BenchRow } from './row.ts';
import { benchStudio } from './studio.ts';
import { benchLifting, benchSynthesis } from './synthesis.ts';
import { benchTeaching } from './teaching.ts';
import { benchAudit } from './audit.ts';
import { benchAdaptation } from './adaptation.ts';
import { benchDrift } from './drift.ts';
import { benchLive } from './live.ts';
import { benchSteadiness, benchVideo } from './video.ts';
import { benchViews } from './views.ts';

const { values, positionals } = parseArgs({
  options: { faces: { type: 'string', default: '../shared/faces' } },
  allowPositionals: true,
});
const faces = resolve(values.faces);

const parts: Record<string, () => AsyncIterable<BenchRow>> = {
  async *models() {
    using folder = scratchFolder();
    const trained = new Map<string, TrainedPreset>();
    yield* benchPresets(faces, folder.path, trained);
    yield* benchDlib(faces, trained);
  },
  async *library() {
    yield* await benchLibrary({ frames: 750_000, files: 750_000 });
  },
  images: () => benchImages(faces),
  bundled: () => benchBundled(faces),
  refit: () => benchRefit(faces),
  studio: benchStudio,
  views: () => benchViews(faces),
  steadiness: benchSteadiness,
  video: () => benchVideo(faces),
  live: benchLive,
  adaptation: () => benchAdaptation(faces),
  drift: benchDrift,
  audit: () => benchAudit(faces),
  teaching: () => benchTeaching(faces),
  synthesis: () => benchSynthesis(faces),
  lifting: () => benchLifting(faces),
  'large-training': () => benchLargeTraining(faces),
};

const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`No part "${unknown}". Choose from ${Object.keys(parts).join(', ')}.`);

console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}\n\n| Measure | Result | Target |\n|---|---|---|`,
);
for (const part of positionals.length > 0 ? positionals : Object.keys(parts)) {
  for await (const { name, value, unit, target, met } of parts[part]!()) {
    const goal = target === undefined ? '' : `${target} ${unit}${met ? '' : ', **missed**'}`;
    console.log(`| ${name} | ${Number(value.toPrecision(3))} ${unit} | ${goal} |`);
    if (met === false) process.exitCode = 1;
  }
}
