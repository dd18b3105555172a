import { InputError } from '../../errors.ts';
import { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { evenlySpacedIndexes, mean } from '../../numbers.ts';
import { Random } from '../../random.ts';
import type { ModelCard } from '../../records/model-card.ts';
import { mergeSeen, seenData, TrainingRecord, withoutSeen } from '../../seen/seen-data.ts';
import {
  learnPointRegression,
  regressPoints,
  sharedPoints,
  type PointRegression,
} from '../../shapes/point-regression.ts';
import { span, type Scheme } from '../../shapes/scheme.ts';
import type { ViewFitter } from '../interface/fitter.ts';
import type { Model } from '../interface/model.ts';
import {
  completeLabels,
  newCard,
  type LabelledImages,
  type TrainingHost,
  type TrainingOptions,
} from '../interface/training.ts';
import { stepTo, takeStep } from '../sdm/fit/cascade.ts';
import { pictureOf, readExamples, type Example } from './examples.ts';
import { errorOf, trainFromNothing, shareOfPartner } from './from-nothing.ts';
import type { PatchStageData, TransferModel } from './model.ts';
import { trainStage, type Trial } from './train-stage.ts';

/** The scales of each preset's patch stages. */
const SCALES: Record<string, number[]> = { accurate: [50, 80, 120], fast: [70] };
const FOLDS = 5;
const SAMPLES = { perExample: 24, most: 12_000 };
/** Their crops are held in memory, and the patch stages gain nothing from more. */
const MAX_IMAGES = 2000;
const KEPT_ERRORS = 64;
/** A base that fails on a larger share of the faces does not suit such pictures. */
const MAX_MISSED = 0.25;

export interface Base {
  name: string;
  model: Model;
  kernels: Kernels;
  fitter: ViewFitter;
}

/** Keeps each subject in one fold, or each picture if there are too few subjects. Returns them fold by fold. */
function inFolds(examples: readonly Example[]): (Example & { fold: number })[] {
  const subjects = Map.groupBy(examples, ({ source }) => source.subject ?? source);
  const groups = subjects.size >= FOLDS ? subjects : Map.groupBy(examples, ({ source }) => source);
  return [...groups.values()]
    .flatMap((group, index) => group.map((example) => ({ ...example, fold: index % FOLDS })))
    .sort((a, b) => a.fold - b.fold);
}

/** The card names the base, carries its terms, and counts what it has seen as the model's own. */
function cardOnBase(
  own: ModelCard,
  { name, model: { card: base } }: Base,
  repeats = base.repeats,
): ModelCard {
  const inherited = base.terms && `It holds the model ${name}, whose terms apply too: ${base.terms}`;
  return {
    ...own,
    base: { name, scheme: base.base?.scheme ?? base.scheme },
    stages: base.stages,
    repeats,
    views: base.views,
    terms: [own.terms, inherited].filter(Boolean).join('\n') || undefined,
    seen: mergeSeen([...own.seen!, ...seenData(base)]),
  };
}

/** Keeps only the stages that lower the cross-validated error. It leaves each trial where they take it. */
async function trainStages(
  kernels: Kernels,
  trials: Trial[],
  { scheme, regression }: { scheme: Scheme; regression: PointRegression },
  { preset, seed }: TrainingOptions,
  host: TrainingHost,
): Promise<{ stages: PatchStageData[]; stageErrors: number[] }> {
  const errorOfAll = (all: readonly Trial[]): number =>
    mean(all.map(({ label, shape }) => errorOf(label, shape, scheme)));
  const stages: PatchStageData[] = [];
  const stageErrors = [errorOfAll(trials)];
  const scales = trials.at(-1)!.fold > 0 ? SCALES[preset]! : [];
  const samples = Math.min(SAMPLES.most, SAMPLES.perExample * trials.length);
  for (const [index, scale] of scales.entries()) {
    await host.yieldToEventLoop();
    host.progress('Training stages', index, scales.length);
    const { stage, steps } = trainStage(
      kernels,
      trials,
      { scale, mean: regression.mean, samples },
      new Random(seed, index),
    );
    const moved = trials.map((trial) => ({ ...trial, shape: trial.shape.slice() }));
    moved.forEach((trial, i) => takeStep(trial, steps[i]!));
    const error = errorOfAll(moved);
    if (!(error < stageErrors.at(-1)!)) continue;
    Object.assign(trials, moved);
    stages.push(stage);
    stageErrors.push(error);
  }
  return { stages, stageErrors };
}

/** Learns a scheme from the base's fits. If the base fails on these faces, or an SDM does better without it, it gives that SDM. */
export async function trainTransfer(
  labelled: LabelledImages,
  options: TrainingOptions & { repeats?: number },
  host: TrainingHost,
  base: Base,
): Promise<Model> {
  if (base.model.card.adaptations.length > 0)
    throw new InputError(`${base.name} is a personal model. Choose a generic one as the base.`);
  const labels = completeLabels(labelled, options);
  const { scheme } = labels;
  const { kernels, fitter } = base;
  const images = evenlySpacedIndexes(labels.images.length, MAX_IMAGES).map((index) => labels.images[index]!);
  const record = new TrainingRecord();
  const read = await readExamples(base, { scheme, images, mirror: options.mirror !== false }, host, record);
  if (read.missed.length > MAX_MISSED * (read.missed.length + read.faces))
    return trainFromNothing(labels, options, host);

  const examples = inFolds(read.examples);
  const { meanShape, scheme: baseScheme } = fitter.views[0]!;
  const learn = (from: readonly Example[]): PointRegression =>
    learnPointRegression(from, meanShape, sharedPoints(baseScheme, scheme));
  const regression = learn(examples);
  const folds = examples.at(-1)!.fold + 1;
  const without = span(0, folds - 1).map((fold) =>
    folds > 1 ? learn(examples.filter((one) => one.fold !== fold)) : regression,
  );
  const pyramid = new Pyramid(kernels);
  const trials = examples.map((example) => ({
    ...example,
    ...regressPoints(without[example.fold]!, example.fit),
    picture: () => pictureOf(example, pyramid),
  }));
  const { stages, stageErrors } = await trainStages(kernels, trials, { scheme, regression }, options, host);
  const share = await shareOfPartner(labels, trials, options, host);
  if (share === 'alone') return trainFromNothing(labels, options, host);
  const partner =
    share > 0 && (await trainFromNothing(labels, options, { ...host, reportStages: async () => {} }));

  await host.reportStages(stageErrors);
  for (const { media } of read.missed)
    host.skip(media, `The base model, ${base.name}, cannot fit a face in it.`);
  const errors = evenlySpacedIndexes(trials.length, KEPT_ERRORS).flatMap((i) => [
    ...stepTo(trials[i]!.label, trials[i]!),
  ]);
  const model: TransferModel = {
    card: cardOnBase(
      {
        ...newCard(options, scheme, record, read.faces, stageErrors),
        ...(partner && {
          faces: partner.card.faces,
          subjects: partner.card.subjects,
          seen: partner.card.seen,
        }),
      },
      base,
      options.repeats,
    ),
    base: { ...base.model, card: withoutSeen(base.model.card) },
    regression,
    stages,
    partner: partner ? { model: { ...partner, card: withoutSeen(partner.card) }, share } : undefined,
    errors: Float32Array.from(errors),
  };
  return model;
}
