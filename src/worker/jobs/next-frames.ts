import type { NextFrame } from '../../contracts/review.ts';
import { allocate, chooseFrames, type Choice, type DescribedFace } from '../../core/audit/next-frames.ts';
import { InputError } from '../../core/errors.ts';
import { landmarksOf, type Frame, type Skipped } from '../../core/records/frame.ts';
import { Spool } from '../../formats/spool.ts';
import { decodedFrames } from '../decoded-frames.ts';
import { framesOf } from '../frames.ts';
import type { Handler } from '../job-context.ts';
import { AuditPool, listed } from '../models/audit-pool.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { openModel } from '../models/model-store.ts';

/** Of each subject, at most this many unlabelled and labelled frames are looked at. */
const MAX_UNLABELLED = 300;
const MAX_LABELLED = 60;

function evenlySpread(records: readonly number[], most: number): number[] {
  const count = Math.min(most, records.length);
  return Array.from({ length: count }, (_, i) => records[Math.floor(((i + 0.5) * records.length) / count)]!);
}

export const nextFrames: Handler<'nextFrames'> = async (
  { source, model: modelName, count, each, ignoreLabels },
  context,
) => {
  const skipped: Skipped[] = [];
  const model = openModel(modelName);
  await using pool = new AuditPool(model, skipped);
  using frames = new Spool<Frame>();
  const subjects = new Map<string | undefined, { unlabelled: number[]; labelled: number[] }>();
  for await (const frame of framesOf(source, context, skipped)) {
    const key = frame.subject ?? frame.sequence;
    const subject = subjects.get(key) ?? subjects.set(key, { unlabelled: [], labelled: [] }).get(key)!;
    const labelled = !ignoreLabels && landmarksOf(frame).length > 0;
    subject[labelled ? 'labelled' : 'unlabelled'].push(frames.add({ ...frame, faces: [] }));
  }
  if (frames.length === 0) throw nothingFound(source, 'images', skipped);
  const samples = [...subjects.values()]
    .filter(({ unlabelled }) => unlabelled.length > 0)
    .map(({ unlabelled, labelled }) => ({
      size: unlabelled.length,
      unlabelled: evenlySpread(unlabelled, MAX_UNLABELLED),
      labelled: evenlySpread(labelled, MAX_LABELLED),
    }));
  if (samples.length === 0)
    throw new InputError(
      'Every frame has a label. Audit the labels, or choose as if no frame had a label yet (--ignore-labels).',
    );

  const total = samples.reduce(
    (sum, { unlabelled, labelled }) => sum + unlabelled.length + labelled.length,
    0,
  );
  let [done, faceless] = [0, 0];
  const describe = async (records: number[]): Promise<(DescribedFace & { frame: Frame })[]> => {
    const decoded = decodedFrames(
      records.map((record) => frames.at(record)),
      context,
    );
    const descriptors = [];
    for await (const { frame, result } of pool.map(decoded, (thread, image) => thread.describe(image))) {
      if (result) descriptors.push({ ...result, frame });
      else faceless++;
      context.progress({ step: 'Looking at the frames', done: ++done, total });
    }
    return descriptors;
  };

  const ranked: { choices: (Choice & Omit<NextFrame, 'standsFor'>)[]; scale: number }[] = [];
  for (const sample of samples) {
    const unlabelled = await describe(sample.unlabelled);
    const choices = chooseFrames(pool.views, unlabelled, await describe(sample.labelled), count).map(
      (choice) => {
        const { frame, error } = unlabelled[choice.index]!;
        return { ...choice, ...listed(frame), subject: frame.subject, error };
      },
    );
    ranked.push({ choices, scale: sample.size / sample.unlabelled.length });
  }
  const order = each
    ? ranked.flatMap(({ choices }, subject) => choices.map(() => subject))
    : allocate(
        ranked.map(({ choices, scale }) => choices.map(({ gain }) => scale * gain)),
        count,
      );
  if (order.length === 0) throw nothingFound(source, 'unlabelled faces', skipped);

  const picks: NextFrame[] = [];
  for (const [subject, ranks] of Map.groupBy(order.keys(), (rank) => order[rank]!)) {
    const { choices, scale } = ranked[subject]!;
    const { clusterSizes } = choices[ranks.length - 1]!;
    ranks.forEach((rank, place) => {
      const { id, file, frame, subject: name, error } = choices[place]!;
      picks[rank] = {
        id,
        file,
        frame,
        subject: name,
        standsFor: Math.round(scale * clusterSizes[place]!),
        error,
      };
    });
  }
  return { picks, faceless, skipped };
};
