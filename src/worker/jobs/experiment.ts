import { pMapIterable } from 'p-map';
import { adaptedStages } from '../../core/adaptation/opium.ts';
import { InputError } from '../../core/errors.ts';
import { allowedImageCounts, REPEATS } from '../../core/experiment/plan.ts';
import type { ExperimentResult } from '../../core/experiment/result.ts';
import { SweepScores } from '../../core/experiment/sweep-scores.ts';
import { CANONICAL_LENGTH, normaliserOf } from '../../core/metrics/face-error.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { sampleSubjects, type SampledFrame, type SampledSubject } from '../experiment/sampled-subjects.ts';
import { runSubject, type Bench, type SubjectRun } from '../experiment/subject-run.ts';
import type { Handler } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { adaptedPictures, openModel } from '../models/model-store.ts';
import { openTeacher } from '../models/teacher-model.ts';
import { noBoxMatches } from '../models/tracked-frames.ts';
import { ThreadPool } from '../threads/pool.ts';
import type { SweepWork } from '../threads/sweep-work.ts';

/** The next subject's frames and, should too few of those be usable, the next one's after that. */
function* strangersTo(
  subjects: readonly SampledSubject[],
  index: number,
): Generator<SampledFrame, undefined> {
  for (let next = 1; next < subjects.length; next++)
    yield* subjects[(index + next) % subjects.length]!.frames;
}

/** One subject on each thread. Runs come back in the subjects' order, so sums do not depend on the threads. */
async function* runSubjects(
  subjects: SampledSubject[],
  sweep: Parameters<SweepWork['loadSweep']>,
  bench: Bench,
  control: boolean,
): AsyncGenerator<[SampledSubject, SubjectRun]> {
  await using pool = new ThreadPool('sweep');
  const concurrency = Math.min(pool.size, subjects.length);
  const idle = Array.from({ length: concurrency }, (_, index) => pool.thread(index));
  await Promise.all(idle.map((thread) => thread.loadSweep(...sweep)));
  const runOne = async (subject: SampledSubject, index: number): Promise<[SampledSubject, SubjectRun]> => {
    const thread = idle.pop()!;
    const strangers = control ? strangersTo(subjects, index) : undefined;
    const run = await runSubject(subject.frames, strangers, thread, bench).finally(() => idle.push(thread));
    return [subject, run];
  };
  yield* pMapIterable(subjects, runOne, { concurrency, backpressure: 4 * concurrency });
}

export const experiment: Handler<'experiment'> = async (params, context) => {
  const { source, boxes, options } = params;
  const model = openModel(params.model);
  const scheme = schemeById(model.card.scheme);
  const teacher = openTeacher(params.teacher, model);
  if (options.method !== 'auto') adaptedStages(model.stages.length, options.stages);
  const skipped: Skipped[] = [];
  const subjects = await sampleSubjects(params, scheme, context, skipped);
  const sizes = subjects.map(({ frames }) => frames.length);
  if (!sizes.some(Boolean)) throw nothingFound(source, 'labelled images that can be scored', skipped);
  const imageCounts = allowedImageCounts(sizes, options.maxImages);
  const images = imageCounts.at(-1)!;
  if (images === 0)
    throw new InputError('No subject has two sampled frames: one to adapt on, and one to score.');

  const chosen = subjects.filter(({ frames }) => frames.length > images);
  const leftOut: ExperimentResult['leftOut'] = subjects
    .filter(({ frames }) => frames.length <= images)
    .map(({ name }) => ({ subject: name, reason: `τ = ${images} needs ${images + 1} labelled frames.` }));
  const sampled = chosen.flatMap(({ frames }) => frames);
  const withoutBox = boxes === undefined ? 0 : sampled.filter((frame) => frame.boxes.length === 0).length;
  if (withoutBox === sampled.length) throw noBoxMatches(boxes!);

  const control = options.method === 'auto' && chosen.length > 1;
  const scores = new SweepScores(scheme, imageCounts.length, control);
  let done = 0;
  const onFrame = (): void =>
    context.progress({ step: 'Adapting and scoring', done: ++done, total: sampled.length });
  const bench = { context, scores, images, adaptedBefore: adaptedPictures([model]), onFrame };
  const scored: SampledSubject[] = [];
  const counts = { testFrames: 0, notFound: 0 };
  for await (const [subject, run] of runSubjects(
    chosen,
    [model, { ...options, imageCounts }, teacher],
    bench,
    control,
  )) {
    for (const file of run.skipped) skipped.push(file);
    for (const errors of run.errors) scores.add(errors);
    counts.testFrames += run.errors.length;
    counts.notFound += run.notFound;
    if (run.errors.length > 0) scored.push(subject);
    else {
      const reason = `too many frames were unreadable, repeated or without a face to score any after τ = ${images}.`;
      leftOut.push({ subject: subject.name, reason });
    }
  }
  if (counts.notFound === counts.testFrames) {
    const error = nothingFound(source, `faces left to score after adapting on ${images}`, skipped);
    if (scheme.mouthCorners) error.message += ' Images of the upper face need the model eyes14.';
    throw error;
  }

  const named = (test: (subject: SampledSubject) => boolean): string[] =>
    scored.filter(test).map(({ name }) => name);
  const onCard = new Set<string | undefined>(model.card.subjects);
  return {
    imageCounts,
    repeats: [...REPEATS],
    normaliser: normaliserOf(scheme),
    canonicalLength: CANONICAL_LENGTH[normaliserOf(scheme)],
    groups: scores.results(),
    subjects: named(() => true),
    leftOut,
    assumedSubjects: named(({ given }) => given === undefined),
    ...counts,
    lostFits: scores.lostFits,
    trainedOn: named(({ trainedOn }) => trainedOn),
    sameName: named(({ given, trainedOn }) => !trainedOn && onCard.has(given)),
    modelNamesSubjects: onCard.size > 0,
    withoutBox,
    skipped,
  };
};
