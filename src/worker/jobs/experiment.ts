import { pMapIterable } from 'p-map';
import { InputError } from '../../core/errors.ts';
import { GridScores } from '../../core/experiment/grid-scores.ts';
import type { ExperimentResult } from '../../core/experiment/result.ts';
import { allowedImageCounts, REPEATS } from '../../core/experiment/sampling.ts';
import { CANONICAL_LENGTH, normaliserOf } from '../../core/metrics/face-error.ts';
import { allSeenError } from '../../core/metrics/seen-counter.ts';
import { checkAdaptation } from '../../core/models/registry.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { isSeen } from '../../core/seen/seen-data.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { namedSubjects } from '../../core/wording.ts';
import { sampleSubjects, type SampledFrame, type SampledSubject } from '../experiment/sampled-subjects.ts';
import { seenLookup, seenReason } from '../experiment/seen-subjects.ts';
import { runSubject, type RunContext, type SubjectRun } from '../experiment/subject-run.ts';
import type { Handler } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { openModel, openTeacher } from '../models/model-store.ts';
import { noBoxMatches } from '../models/tracking-pool.ts';
import type { GridWork } from '../threads/grid-work.ts';
import { ThreadPool } from '../threads/pool.ts';

const LISTED_SUBJECTS = 10;

/** The next subject's frames and, should too few of those be usable, the next one's after that. */
function* controlFramesFor(
  subjects: readonly SampledSubject[],
  index: number,
): Generator<SampledFrame, undefined> {
  for (let next = 1; next < subjects.length; next++)
    yield* subjects[(index + next) % subjects.length]!.frames;
}

/** One subject on each thread. Runs come back in the subjects' order, so sums do not depend on the threads. */
async function* runSubjects(
  subjects: SampledSubject[],
  grid: Parameters<GridWork['loadGrid']>,
  shared: RunContext,
  control: boolean,
): AsyncGenerator<[SampledSubject, SubjectRun]> {
  await using pool = new ThreadPool('grid');
  const concurrency = Math.min(pool.size, subjects.length);
  const idle = Array.from({ length: concurrency }, (_, index) => pool.thread(index));
  await Promise.all(idle.map((thread) => thread.loadGrid(...grid)));
  const runOne = async (subject: SampledSubject, index: number): Promise<[SampledSubject, SubjectRun]> => {
    const thread = idle.pop()!;
    const controlFrames = control ? controlFramesFor(subjects, index) : undefined;
    const run = await runSubject(subject, controlFrames, thread, shared).finally(() => idle.push(thread));
    return [subject, run];
  };
  yield* pMapIterable(subjects, runOne, { concurrency, backpressure: 4 * concurrency });
}

function noneUnseen(seen: ExperimentResult['leftOut']): InputError {
  const names = seen.map(({ subject }) => subject);
  return allSeenError([`The model or its teacher was trained on ${namedSubjects(names, LISTED_SUBJECTS)}.`]);
}

export const experiment: Handler<'experiment'> = async (params, context) => {
  const { source, boxes, options } = params;
  const model = openModel(params.model);
  const scheme = schemeById(model.card.scheme);
  const teacher = openTeacher(params.teacher, model);
  checkAdaptation(model.card, options);
  const skipped: Skipped[] = [];
  const { includeSeen = false } = options;
  const teaches = teacher && options.method === 'auto' && !options.labels;
  const seenOf = seenLookup(teaches ? [model.card, teacher.card] : [model.card]);
  const seenOut: ExperimentResult['leftOut'] = [];
  const admit = ({ name, seen, frames }: SampledSubject): boolean => {
    const reason = includeSeen || frames.length === 0 ? undefined : seenReason(seen);
    if (reason) seenOut.push({ subject: name, reason });
    return !reason;
  };
  const subjects = (await sampleSubjects(params, scheme, seenOf, context, skipped)).filter(admit);
  const sizes = subjects.map(({ frames }) => frames.length);
  if (seenOut.length > 0 && sizes.every((size) => size < 2)) throw noneUnseen(seenOut);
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
  const scores = new GridScores(scheme, imageCounts.length, control);
  let done = 0;
  const onFrame = (): void =>
    context.progress({ step: 'Adapting and scoring', done: ++done, total: sampled.length });
  const shared = { context, scores, images, seenOf, includeSeen, onFrame };
  const scored: SampledSubject[] = [];
  const counts = { testFrames: 0, notFound: 0 };
  for await (const [subject, run] of runSubjects(
    chosen,
    [model, { ...options, imageCounts }, teacher],
    shared,
    control,
  )) {
    subject.seen = run.seen;
    if (!admit(subject)) continue;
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
  if (scored.length === 0 && seenOut.length > 0) throw noneUnseen(seenOut);
  if (counts.notFound === counts.testFrames) {
    const error = nothingFound(source, `faces left to score after adapting on ${images}`, skipped);
    if (scheme.mouthCorners) error.message += ' Images of the upper face need the model eyes14.';
    throw error;
  }

  const named = (test: (subject: SampledSubject) => boolean): string[] =>
    scored.filter(test).map(({ name }) => name);
  return {
    imageCounts,
    repeats: [...REPEATS],
    normaliser: normaliserOf(scheme),
    canonicalLength: CANONICAL_LENGTH[normaliserOf(scheme)],
    groups: scores.results(),
    subjects: named(() => true),
    leftOut: [...seenOut, ...leftOut],
    assumedSubjects: named(({ given }) => given === undefined),
    ...counts,
    lostFits: scores.lostFits,
    trainedOn: named(({ seen }) => isSeen(seen)),
    sameName: named(({ seen }) => seen?.what === 'name'),
    teacherChecked: Boolean(teaches),
    modelNamesSubjects: model.card.subjects.length > 0,
    withoutBox,
    skipped,
  };
};
