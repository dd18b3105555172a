// Training on one image each of a few subjects, scored on other subjects with our own detection. The controls are the
// two starting points: the base with regressed points, which reads no pixels, and training from nothing, refined.
import { join } from 'node:path';
import { labelledFramesIn } from '../scripts/data-sets.ts';
import { trainOptions } from '../src/contracts/models.ts';
import { unwarped } from '../src/core/features/face-features.ts';
import { Pyramid } from '../src/core/image/pyramid.ts';
import type { Model } from '../src/core/models/interface/model.ts';
import { createFitter, refined } from '../src/core/models/registry.ts';
import type { TransferModel } from '../src/core/models/transfer/model.ts';
import { evenlySpacedIndexes } from '../src/core/numbers.ts';
import { Random } from '../src/core/random.ts';
import type { Frame } from '../src/core/records/frame.ts';
import { schemeById } from '../src/core/shapes/schemes.ts';
import type { Shape } from '../src/core/shapes/shape.ts';
import { readGrey } from '../src/formats/media/read-media.ts';
import { runJob } from '../src/main/jobs/worker-process.ts';
import { loadDetector } from '../src/worker/models/detector.ts';
import { openModel } from '../src/worker/models/model-store.ts';
import { loadKernels } from '../src/worker/resources.ts';
import { scratchFolder } from './command.ts';
import { nmeOf } from './nme.ts';
import { atMost, mean, type BenchRow } from './row.ts';

const SCORED_IMAGES = 150;
const MOST_SECONDS = 10;

interface Trial {
  labels: number;
  /** The result is the mean over this many sets of labels. Training from nothing, which is slow, gets the first only. */
  draws: number;
  target?: number;
}

const labelOf = ({ faces }: Frame): Shape => faces[0]!.landmarks!.points;

async function train(frames: Frame[], base?: string): Promise<{ model: Model; seconds: number }> {
  using folder = scratchFolder();
  const [out, start] = [join(folder.path, 'few.model'), performance.now()];
  const source = { kind: 'input' as const, total: frames.length };
  await runJob('train', { source, options: trainOptions.parse({ base }), out }, { input: [frames] });
  return { seconds: (performance.now() - start) / 1000, model: openModel(out) };
}

/** Gives a function for a model's NME in percent. Each model must find the face in nearly every frame. */
async function scorer(frames: readonly Frame[]): Promise<(model: Model) => number> {
  const images = await Promise.all(frames.map(({ media }) => readGrey(media)));
  return (model) => {
    const kernels = loadKernels();
    const [fitter, pyramid] = [
      createFitter(kernels, loadDetector(kernels), refined(model)),
      new Pyramid(kernels),
    ];
    const errors = frames.flatMap((frame, i) => {
      const [face] = fitter.find(unwarped(pyramid.load(images[i]!)), 'largest');
      return face ? nmeOf(labelOf(frame), face.shape, schemeById(model.card.scheme)) : [];
    });
    return 100 * mean(errors.filter(Number.isFinite));
  };
}

/** Every `period`th subject is scored, from the fourth. The settings were tuned on MUCT's other subjects. */
async function* benchDataset(
  folder: string,
  title: string,
  period: number,
  trials: Trial[],
): AsyncIterable<BenchRow> {
  const subjects = [
    ...Map.groupBy(await labelledFramesIn(folder), ({ subject, name }) => subject ?? name).values(),
  ];
  const isScored = (index: number): boolean => index % period === 3 % period;
  const held = subjects.filter((_, index) => isScored(index)).flat();
  const score = await scorer(evenlySpacedIndexes(held.length, SCORED_IMAGES).map((index) => held[index]!));
  // One label must have every point, or there is nothing to learn the others from.
  const pool = subjects
    .filter((_, index) => !isScored(index))
    .map((own) => own.filter((frame) => !labelOf(frame).some(Number.isNaN)))
    .filter((own) => own.length > 0);
  for (const { labels, draws, target } of trials) {
    const name = `${title}, ${labels} labelled`;
    const drawn = Array.from({ length: draws }, (_, draw) => {
      const random = new Random(labels, draw);
      return random
        .shuffled(pool)
        .slice(0, labels)
        .map((own) => own[random.below(own.length)]!);
    });
    const results: { error: number; regressed: number; seconds: number }[] = [];
    for (const frames of drawn) {
      const { model, seconds } = await train(frames);
      const error = score(model);
      const withoutPixels: TransferModel = { ...(model as TransferModel), stages: [], partner: undefined };
      results.push({ error, regressed: labels > 1 ? score(withoutPixels) : error, seconds });
    }
    const value = mean(results.map(({ error }) => error));
    yield target ? atMost(`${name}: NME`, value, '%', target) : { name: `${name}: NME`, value, unit: '%' };
    yield {
      name: `${name}: regressed points alone`,
      value: mean(results.map(({ regressed }) => regressed)),
      unit: '%',
    };
    yield atMost(`${name}: training`, mean(results.map(({ seconds }) => seconds)), 's', MOST_SECONDS);

    yield {
      name: `${name}: from nothing`,
      value: score((await train(drawn[0]!, 'none')).model),
      unit: '%',
    };
  }
}

export function benchFewLabels(faces: string): AsyncIterable<BenchRow> {
  return benchDataset(join(faces, 'muct'), 'MUCT', 6, [
    { labels: 1, draws: 4, target: 4.8 },
    { labels: 5, draws: 3, target: 2.9 },
    { labels: 20, draws: 1, target: 2.55 },
    { labels: 50, draws: 1, target: 2.35 },
  ]);
}

/** Nothing was tuned on these. */
export async function* benchFewLabelsElsewhere(faces: string): AsyncIterable<BenchRow> {
  const trials = [5, 20].map((labels) => ({ labels, draws: 1 }));
  yield* benchDataset(join(faces, 'imm'), 'IMM', 3, trials);
  yield* benchDataset(join(faces, 'london'), 'London Set', 3, trials);
}
