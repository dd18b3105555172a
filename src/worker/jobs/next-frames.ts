import type { NextFrame } from '../../contracts/review.ts';
import { InputError } from '../../core/errors.ts';
import type { Frame, Skipped } from '../../core/records/frame.ts';
import type { Glimpse } from '../../core/review/glimpse.ts';
import { pickFrames } from '../../core/review/next-frames.ts';
import { Spool } from '../../formats/spool.ts';
import { decodedFrames } from '../decoded-frames.ts';
import { framesOf } from '../frames.ts';
import type { Handler } from '../job-context.ts';
import { landmarksOf, nothingFound } from '../models/labelled-frames.ts';
import { openModel } from '../models/model-store.ts';
import { listed, ReviewPool } from '../models/review-pool.ts';

/** Of each subject, at most this many unlabelled and labelled frames are looked at. */
const MOST_OPEN = 300;
const MOST_KNOWN = 60;

function evenlySpread(records: readonly number[], most: number): number[] {
  const count = Math.min(most, records.length);
  return Array.from({ length: count }, (_, i) => records[Math.floor(((i + 0.5) * records.length) / count)]!);
}

export const nextFrames: Handler<'nextFrames'> = async (
  { source, model, count, each, ignoreLabels },
  context,
) => {
  const skipped: Skipped[] = [];
  await using pool = new ReviewPool(openModel(model), skipped);
  using frames = new Spool<Frame>();
  const subjects = new Map<string | undefined, { open: number[]; known: number[] }>();
  for await (const frame of framesOf(source, context, skipped)) {
    const key = frame.subject ?? frame.sequence;
    const subject = subjects.get(key) ?? subjects.set(key, { open: [], known: [] }).get(key)!;
    const known = !ignoreLabels && landmarksOf(frame).length > 0;
    subject[known ? 'known' : 'open'].push(frames.add({ ...frame, faces: [] }));
  }
  if (frames.length === 0) throw nothingFound(source, 'images', skipped);
  const samples = [...subjects.values()]
    .filter(({ open }) => open.length > 0)
    .map(({ open, known }) => ({
      size: open.length,
      open: evenlySpread(open, MOST_OPEN),
      known: evenlySpread(known, MOST_KNOWN),
    }));
  if (samples.length === 0)
    throw new InputError('Every frame has a label. Audit the labels, or ask to ignore them.');

  const total = samples.reduce((sum, { open, known }) => sum + open.length + known.length, 0);
  let [done, faceless] = [0, 0];
  const glimpse = async (records: number[]): Promise<(Glimpse & { frame: Frame })[]> => {
    const decoded = decodedFrames(
      records.map((record) => frames.at(record)),
      context,
    );
    const glimpses = [];
    for await (const { frame, seen } of pool.look(decoded, (thread, image) => thread.glimpse(image))) {
      if (seen) glimpses.push({ ...seen, frame });
      else faceless++;
      context.progress({ step: 'Looking at the frames', done: ++done, total });
    }
    return glimpses;
  };

  const picks: { pick: NextFrame; gain: number }[] = [];
  for (const sample of samples) {
    const open = await glimpse(sample.open);
    const scale = sample.size / sample.open.length;
    for (const { index, gain, standsFor } of pickFrames(open, await glimpse(sample.known), count)) {
      const { frame, error } = open[index]!;
      const pick = {
        ...listed(frame),
        subject: frame.subject,
        standsFor: Math.round(scale * standsFor),
        error,
      };
      picks.push({ pick, gain: scale * gain });
    }
  }
  if (picks.length === 0) throw nothingFound(source, 'unlabelled faces', skipped);
  const chosen = each ? picks : picks.sort((a, b) => b.gain - a.gain).slice(0, count);
  return { picks: chosen.map(({ pick }) => pick), faceless, skipped };
};
