import type { FrameSource } from '../../contracts/job.ts';
import type { SdmOptions, StageReport } from '../../contracts/models.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import type { Frame, GreyImage, Skipped } from '../../core/records/frame.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import { TrainingRecord } from '../../core/seen/seen-data.ts';
import { transformBox, transformShape } from '../../core/shapes/affine.ts';
import { isCustom } from '../../core/shapes/custom-scheme.ts';
import { planTraining, type TrainingPlan } from '../../core/models/sdm/train/plan.ts';
import { presets } from '../../core/models/sdm/train/presets.ts';
import type { TrainingPool } from '../../core/models/sdm/train/tasks.ts';
import { Trainer, type TrainingFace } from '../../core/models/sdm/train/trainer.ts';
import { boxOfLabel, cropFace } from '../../core/models/sdm/train/face-crop.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import type { JobContext } from '../job-context.ts';
import { pictureKey } from '../models/picture-key.ts';
import { FaceStore } from './face-store.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { facingLeft, type TrainingImage, type TrainingLabels } from './training-labels.ts';
import { loadKernels } from '../resources.ts';
import { ThreadPool } from '../threads/pool.ts';

type Context = JobContext<StageReport, Frame>;

export async function trainSdm(
  { scheme, meanShape, images }: TrainingLabels,
  options: SdmOptions,
  context: Context,
  skipped: Skipped[],
  source: FrameSource,
): Promise<SdmModel> {
  const labelled = images.reduce((sum, { labels }) => sum + labels.length, 0);
  const { preset, seed, terms } = options;
  const plan = planTraining(presets[preset], options, { scheme, meanShape, faces: labelled });
  const stages = [...plan.locator, ...plan.stages, ...plan.refiner.networks];
  const kernels = loadKernels();
  using store = new FaceStore();
  const { faces, record } = await storeFaces(kernels, { meanShape, stages }, images, store, context, skipped);
  if (faces.length === 0) throw nothingFound(source, 'readable labelled images', skipped);

  await using pool = new ThreadPool('training');
  const team: TrainingPool = {
    async join(workspace) {
      await pool.onAll((thread) => thread.joinTraining(kernels.heap.memory, workspace, store.stored));
    },
    run: (task) => pool.onAll((thread) => thread.train(task)),
  };
  const stageErrors: number[] = [];
  const trained = await new Trainer(kernels, team, plan, faces, {
    progress(step, done, total) {
      context.signal.throwIfAborted();
      context.progress({ step, done, total });
    },
    async stageDone(stage, nme) {
      stageErrors[stage - 1] = nme;
      await context.send([{ stage, nme }]);
    },
  }).train();
  const card = {
    preset,
    seed,
    terms,
    stages: plan.stages.length,
    repeats: plan.repeats,
    scheme: scheme.id,
    ownScheme: isCustom(scheme) ? scheme : undefined,
    faces: faces.length,
    ...record.card,
    stageErrors,
    adaptations: [],
  };
  return { ...trained, card };
}

async function storeFaces(
  kernels: Kernels,
  { meanShape, stages }: Pick<TrainingPlan, 'meanShape' | 'stages'>,
  images: TrainingImage[],
  store: FaceStore,
  context: Context,
  skipped: Skipped[],
): Promise<{ faces: TrainingFace[]; record: TrainingRecord }> {
  const pyramid = new Pyramid(kernels);
  const faces: TrainingFace[] = [];
  const record = new TrainingRecord();
  let done = 0;
  for await (const decoded of decodedFrames<GreyImage, TrainingImage>(images, context)) {
    context.progress({ step: 'Reading images', done: ++done, total: images.length });
    if ('fault' in decoded) {
      skipped.push(skippedFrame(decoded));
      continue;
    }
    const { subject } = decoded.frame;
    const { image: picture, labels, boxes } = facingLeft(decoded.image, decoded.frame);
    record.add(decoded.frame, pictureKey(decoded.image));
    pyramid.load(picture);
    for (const label of labels) {
      const { image, fromImage } = cropFace(pyramid, label, meanShape, stages);
      const box = boxOfLabel(boxes, label);
      store.add(image);
      faces.push({
        label: transformShape(fromImage, label, label),
        box: box && transformBox(fromImage, box),
        subject,
      });
    }
  }
  return { faces, record };
}
