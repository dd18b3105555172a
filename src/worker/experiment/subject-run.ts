import { REPEATS } from '../../core/experiment/plan.ts';
import type { FrameErrors, SweepScores } from '../../core/experiment/sweep-scores.ts';
import type { Trial } from '../../core/experiment/sweep.ts';
import { isFromPrediction } from '../../core/metrics/face-scorer.ts';
import type { GreyImage, Skipped } from '../../core/records/frame.ts';
import { PictureIndex } from '../../core/seen/picture-index.ts';
import { isSeen, type Seen } from '../../core/seen/seen-data.ts';
import { presentPoints } from '../../core/shapes/shape.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import { adaptedKey, pictureKey } from '../models/picture-key.ts';
import type { RemoteThread } from '../threads/pool.ts';
import type { ExperimentContext, SampledFrame, SampledSubject } from './sampled-subjects.ts';
import { aboutSubject, type Knowledge } from './seen-subjects.ts';

/** What the runs of all subjects share. */
export interface Bench {
  context: ExperimentContext;
  scores: SweepScores;
  /** The largest τ. */
  images: number;
  knowledge: Knowledge;
  includeSeen: boolean;
  onFrame: () => void;
}

export interface SubjectRun {
  /** One for each test frame; none if adaptation used up the frames. */
  errors: FrameErrors[];
  notFound: number;
  /** Unless seen subjects are included, the run stops at a picture that shows the subject to be one. */
  seen: Seen | undefined;
  skipped: Skipped[];
}

/** Adapts on the first frames that allow it, and as a control on `strangers`, then scores every cell on the rest. */
export async function runSubject(
  { frames, seen }: SampledSubject,
  strangers: Iterator<SampledFrame, undefined> | undefined,
  thread: RemoteThread<'sweep'>,
  { context, scores, images, knowledge, includeSeen, onFrame }: Bench,
): Promise<SubjectRun> {
  const run: SubjectRun = { errors: [], notFound: 0, seen, skipped: [] };
  const skip = (frame: SampledFrame, fault: string): unknown =>
    run.skipped.push(skippedFrame({ frame, fault }));
  const learnt = new PictureIndex();
  let learntCount = 0;
  const stopped = (): boolean => isSeen(run.seen) && !includeSeen;

  async function* trials(batch: SampledFrame[]): AsyncGenerator<[SampledFrame, Trial]> {
    for await (const decoded of decodedFrames<GreyImage, SampledFrame>(batch, context)) {
      context.signal.throwIfAborted();
      const { frame } = decoded;
      if ('fault' in decoded) skip(frame, decoded.fault);
      else {
        const key = pictureKey(decoded.image);
        const known = knowledge(frame, key);
        run.seen = aboutSubject(run.seen, known);
        if (stopped()) return;
        if (known?.step === 'adaptation' || learnt.find(key, frame.media))
          skip(frame, 'The same picture was already adapted on.');
        else yield [frame, { image: decoded.image, boxes: frame.boxes, label: frame.label }];
      }
      onFrame();
    }
  }

  await thread.startSubject();
  const waiting = [...frames];
  while (learntCount < images && waiting.length > 0 && !stopped()) {
    for await (const [frame, trial] of trials(waiting.splice(0, images - learntCount))) {
      if (await thread.learnInSweep(trial)) {
        learnt.add(adaptedKey(trial.image, frame));
        learntCount++;
      } else skip(frame, 'No face was found to adapt on.');
    }
  }
  if (stopped()) return run;
  if (strangers && waiting.length > 0) {
    await thread.startControl();
    // Their faults are reported in their own subject's run.
    for (let taught = 0; taught < images;) {
      const { value: stranger } = strangers.next();
      if (!stranger) return run;
      for await (const decoded of decodedFrames<GreyImage, SampledFrame>([stranger], context)) {
        if ('fault' in decoded || learnt.find(pictureKey(decoded.image), stranger.media)) continue;
        const { boxes, label } = stranger;
        if (await thread.learnInSweep({ image: decoded.image, boxes, label })) taught++;
      }
    }
  }
  for await (const [frame, trial] of trials(waiting.sort((a, b) => a.position - b.position))) {
    const fits = await thread.fitInSweep(trial);
    const unadapted = fits?.slice(0, REPEATS.length) ?? [];
    if (
      !includeSeen &&
      unadapted.some((fit) => isFromPrediction(trial.label, fit, presentPoints(trial.label)))
    ) {
      skip(frame, "Half or more of its label is this model's own prediction, unchanged.");
      continue;
    }
    if (!fits) run.notFound++;
    run.errors.push(scores.measure(trial.label, fits));
  }
  return run;
}
