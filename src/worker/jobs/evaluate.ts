import type { EvaluateParams, Evaluation, FitOptions } from '../../contracts/model-jobs.ts';
import { Scoreboard } from '../../core/metrics/scoreboard.ts';
import type { AnyModel } from '../../core/models/any-model.ts';
import { landmarksOf, type Frame, type Skipped } from '../../core/records/frame.ts';
import type { ModelCard } from '../../core/records/model-card.ts';
import { mediaName } from '../../formats/media/media-fault.ts';
import { naming } from '../../formats/text.ts';
import { skippedFrame } from '../decoded-frames.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { adaptedPictures, openAnyModel } from '../models/model-store.ts';
import { TrackingPool, type Tracked } from '../models/tracked-frames.ts';
import type { TrackerSpec } from '../threads/tracking-work.ts';

export async function* onlyLabelled(frames: AsyncIterable<Frame>): AsyncGenerator<Frame> {
  for await (const frame of frames) if (landmarksOf(frame).length > 0) yield frame;
}

/** With online adaptation, each model is followed by its adaptive twin. */
export function evaluatedTrackers(
  models: AnyModel[],
  { repeats, refine, online }: FitOptions,
): TrackerSpec[] {
  return models.flatMap((model) =>
    (online ? [undefined, online] : [undefined]).map((online) => ({
      model,
      settings: { wanted: 'all' as const, repeats, refine, online },
    })),
  );
}

export const evaluate: Handler<'evaluate'> = async (params, context) => {
  const { source, boxes, options } = params;
  const models = params.models.map(({ file }) => openAnyModel(file));
  const skipped: Skipped[] = [];
  await using pool = new TrackingPool(evaluatedTrackers(models, options), boxes, options.frameByFrame);
  const frames = onlyLabelled(framesOf(source, context, skipped));
  const tracked = pool.trackFrames(frames, context, adaptedPictures(models));
  const cards = models.map(({ card }) => card);
  return {
    ...(await reportScores(tracked, { ...params, cards, skipped }, context)),
    withoutBox: pool.withoutBox,
  };
};

/** Scores what `evaluatedTrackers` found. */
export async function reportScores(
  frames: AsyncIterable<Tracked<boolean>>,
  {
    source,
    models,
    options: { online },
    cards,
    skipped,
  }: EvaluateParams & { cards: ModelCard[]; skipped: Skipped[] },
  context: Pick<JobContext, 'progress'>,
): Promise<Omit<Evaluation, 'withoutBox'>> {
  const endings = online ? ['', ` + ${online.method}`] : [''];
  const runs = models.flatMap(({ name }, i) =>
    endings.map((ending) => ({ name: name + ending, card: cards[i]! })),
  );
  const scoreboard = new Scoreboard(runs.map(({ card }) => card.scheme));
  const subjects = new Set<string | undefined>();
  let adaptedOn = 0;
  let done = 0;
  for await (const tracked of frames) {
    context.progress({ step: 'Evaluating', done: ++done, total: totalOf(source) });
    if ('fault' in tracked) skipped.push(skippedFrame(tracked));
    else if (tracked.note) adaptedOn++;
    else {
      const found = tracked.faces.map((faces) => faces.map(({ landmarks }) => landmarks));
      naming(mediaName(tracked.frame.media), () => scoreboard.add(landmarksOf(tracked.frame), found));
      subjects.add(tracked.frame.subject);
    }
  }

  const results = scoreboard.results().map((scores, run) => ({ model: runs[run]!.name, ...scores }));
  if (results[0]!.faces === 0) {
    const what = adaptedOn
      ? 'labelled images that no model was adapted on'
      : 'labelled images that can be scored';
    throw nothingFound(source, what, skipped);
  }
  const seenSubjects = models
    .map(({ name }, i) => ({
      model: name,
      subjects: cards[i]!.subjects.filter((seen) => subjects.has(seen)),
    }))
    .filter((seen) => seen.subjects.length > 0);
  return { results, adaptedOn, seenSubjects, skipped };
}
