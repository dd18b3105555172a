import { Scoreboard } from '../../core/metrics/scoreboard.ts';
import type { Frame, Skipped } from '../../core/records/frame.ts';
import { mediaName } from '../../formats/media/media-fault.ts';
import { naming } from '../../formats/text.ts';
import { skippedFrame } from '../decoded-frames.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { Handler } from '../job-context.ts';
import { landmarksOf, nothingFound } from '../models/labelled-frames.ts';
import { adaptedPictures, openAnyModel } from '../models/model-store.ts';
import { TrackingPool } from '../models/tracked-frames.ts';
import type { TrackerSpec } from '../threads/tracking-work.ts';

export const evaluate: Handler<'evaluate'> = async ({ source, boxes, models, options }, context) => {
  const { repeats, online } = options;
  const opened = models.map(({ name, file }) => ({ name, model: openAnyModel(file) }));
  const runs = opened.flatMap(({ name, model }): (TrackerSpec & { name: string })[] => [
    { name, model, settings: { wanted: 'all', repeats } },
    ...(online
      ? [{ name: `${name} + ${online.method}`, model, settings: { wanted: 'all' as const, repeats, online } }]
      : []),
  ]);
  const scoreboard = new Scoreboard(runs.map(({ model }) => model.card.scheme));
  const learnt = adaptedPictures(opened.map(({ model }) => model));
  const skipped: Skipped[] = [];
  const subjects = new Set<string | undefined>();
  let adaptedOn = 0;
  let done = 0;
  const advance = (): void => context.progress({ step: 'Evaluating', done: ++done, total: totalOf(source) });

  async function* labelledFrames(): AsyncGenerator<Frame> {
    for await (const frame of framesOf(source, context, skipped)) {
      if (landmarksOf(frame).length > 0) yield frame;
      else advance();
    }
  }

  await using pool = new TrackingPool(runs, boxes, options.frameByFrame);
  for await (const tracked of pool.trackFrames(labelledFrames(), context, learnt)) {
    advance();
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
  const seenSubjects = opened
    .map(({ name, model }) => ({
      model: name,
      subjects: model.card.subjects.filter((seen) => subjects.has(seen)),
    }))
    .filter((seen) => seen.subjects.length > 0);
  return { results, adaptedOn, withoutBox: pool.withoutBox, seenSubjects, skipped };
};
