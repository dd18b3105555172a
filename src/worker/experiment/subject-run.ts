import type { LabelledImage } from '../../core/experiment/adaptation-grid.ts';
import type { FrameErrors, GridScores } from '../../core/experiment/grid-scores.ts';
import { REPEATS } from '../../core/experiment/sampling.ts';
import { isFromPrediction } from '../../core/metrics/face-scorer.ts';
import type { GreyImage, Skipped } from '../../core/records/frame.ts';
import { PictureIndex } from '../../core/seen/picture-index.ts';
import { isSeen, type Seen } from '../../core/seen/seen-data.ts';
import { presentPoints } from '../../core/shapes/shape.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import { adaptedKey, pictureKey } from '../models/picture-key.ts';
import type { RemoteThread } from '../threads/pool.ts';
import type { ExperimentContext, SampledFrame, SampledSubject } from './sampled-subjects.ts';
import { subjectSeen, type SeenLookup } from './seen-subjects.ts';

/** What the runs of all subjects share. */
export interface RunContext {
  context: ExperimentContext;
  scores: GridScores;
  /** The largest τ. */
  images: number;
  seenOf: SeenLookup;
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

/** Adapts on the first frames that allow it, and as a control on `controlFrames`, then scores every cell on the rest. */
export async function runSubject(
  { frames, seen }: SampledSubject,
  controlFrames: Iterator<SampledFrame, undefined> | undefined,
  thread: RemoteThread<'grid'>,
  { context, scores, images, seenOf, includeSeen, onFrame }: RunContext,
): Promise<SubjectRun> {
  const run: SubjectRun = { errors: [], notFound: 0, seen, skipped: [] };
  const skip = (frame: SampledFrame, fault: string): unknown =>
    run.skipped.push(skippedFrame({ frame, fault }));
  const learnt = new PictureIndex();
  let learntCount = 0;
  const stopped = (): boolean => isSeen(run.seen) && !includeSeen;

  async function* labelledImages(batch: SampledFrame[]): AsyncGenerator<[SampledFrame, LabelledImage]> {
    for await (const decoded of decodedFrames<GreyImage, SampledFrame>(batch, context)) {
      context.signal.throwIfAborted();
      const { frame } = decoded;
      if ('fault' in decoded) skip(frame, decoded.fault);
      else {
        const key = pictureKey(decoded.image);
        const known = seenOf(frame, key);
        run.seen = subjectSeen(run.seen, known);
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
    for await (const [frame, labelled] of labelledImages(waiting.splice(0, images - learntCount))) {
      if (await thread.learn(labelled)) {
        learnt.add(adaptedKey(labelled.image, frame));
        learntCount++;
      } else skip(frame, 'No face was found to adapt on.');
    }
  }
  if (stopped()) return run;
  if (controlFrames && waiting.length > 0) {
    await thread.startControl();
    // Their faults are reported in their own subject's run.
    for (let taught = 0; taught < images;) {
      const { value: controlFrame } = controlFrames.next();
      if (!controlFrame) return run;
      for await (const decoded of decodedFrames<GreyImage, SampledFrame>([controlFrame], context)) {
        if ('fault' in decoded || learnt.find(pictureKey(decoded.image), controlFrame.media)) continue;
        const { boxes, label } = controlFrame;
        if (await thread.learn({ image: decoded.image, boxes, label })) taught++;
      }
    }
  }
  for await (const [frame, labelled] of labelledImages(waiting.sort((a, b) => a.position - b.position))) {
    const fits = await thread.fit(labelled);
    const unadapted = fits?.slice(0, REPEATS.length) ?? [];
    if (
      !includeSeen &&
      unadapted.some((fit) => isFromPrediction(labelled.label, fit, presentPoints(labelled.label)))
    ) {
      skip(frame, "Half or more of its label is this model's own prediction, unchanged.");
      continue;
    }
    if (!fits) run.notFound++;
    run.errors.push(scores.errorsOf(labelled.label, fits));
  }
  return run;
}
