import type { Detector } from '../../detection/detector.ts';
import { InputError } from '../../errors.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { GreyImage, Media } from '../../records/frame.ts';
import type { ModelCard } from '../../records/model-card.ts';
import type { TrainingRecord } from '../../seen/seen-data.ts';
import { isCustom } from '../../shapes/custom-scheme.ts';
import { imputeMissingPoints } from '../../shapes/impute-points.ts';
import { fitsScheme, meanShapeOf, symmetricMean } from '../../shapes/mean-shape.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { schemeById } from '../../shapes/schemes.ts';
import type { Box, Shape } from '../../shapes/shape.ts';

/** The kind can be trained on labelled images. */
export interface Training<M> {
  /** By the names that `--preset` takes. */
  presets: Record<string, PresetDescription>;
  /** The options that it takes, beside those of `TrainingOptions`. Any other is refused. */
  options: readonly string[];
  train(labelled: LabelledImages, options: TrainingOptions, host: TrainingHost): Promise<M>;
  /** Sets up one of the host's threads, for a kind that uses them. The result runs one task. */
  startThread?(
    kernels: Kernels,
    detector: Detector,
    setup: unknown,
    loadFace: FaceLoader,
  ): Promise<{ run(task: unknown): unknown }>;
  /** What a trained model lacks, as sentences for the user. */
  warnings?(card: ModelCard): string[];
}

export interface PresetDescription {
  title: string;
  description: string;
  /** What to show for an option that is left empty. */
  defaults?: Record<string, string | number>;
}

/** As the option `base`, it asks for training from nothing. */
export const NO_BASE = 'none';

/** The options that every kind takes. */
export interface TrainingOptions {
  preset: string;
  seed: number;
  scheme?: string;
  mirror?: boolean;
  terms?: string;
  allSplits?: boolean;
}

export const COMMON_OPTIONS: (keyof TrainingOptions)[] = [
  'preset',
  'seed',
  'scheme',
  'mirror',
  'terms',
  'allSplits',
];

/** What a trainer needs of the job that runs it: pictures, threads, and a way to report. */
export interface TrainingHost {
  /** The model to start from, and what the user calls it. */
  openBase(): { name: string; model: { card: ModelCard } };
  createKernels(): Kernels;
  createDetector(kernels: Kernels): Detector;
  /** Decodes pictures in order and adds them to `record`. It skips unreadable ones, and throws if all are. */
  pictures<Item extends Pick<TrainingImage, 'media' | 'subject'>>(
    items: Item[],
    record: TrainingRecord,
  ): AsyncIterable<{ item: Item; image: GreyImage }>;
  /** The threads share the memory of `kernels`. */
  createThreads<Setup, Task, Result>(kernels: Kernels): TrainingThreads<Setup, Task, Result>;
  /** Throws if the job was cancelled. */
  progress(step: string, done: number, total: number): void;
  /** A trainer that computes in the job's own thread must call this now and then, or it cannot be cancelled. */
  yieldToEventLoop(): Promise<void>;
  /** Reports the training NME after each of some stages, of which the first has this number, counted from 1. */
  reportStages(errors: readonly number[], first?: number): Promise<void>;
  skip(media: Media, reason: string): void;
}

export interface TrainingThreads<Setup, Task, Result> extends AsyncDisposable {
  /** Keeps a face's crop on disk. The threads load it by its number, counted from 0. */
  store(crop: GreyImage): void;
  /** Calls `startThread` in every thread. */
  join(setup: Setup): Promise<void>;
  /** Runs the task on every thread. */
  run(task: Task): Promise<Result[]>;
}

/** Puts a stored crop into the pyramid. */
export type FaceLoader = (face: number, pyramid: Pyramid) => void;

export interface TrainingImage {
  media: Media;
  subject?: string;
  /** In the training scheme. `completeLabels` fills their missing points. */
  labels: Shape[];
  boxes: Box[];
  /** As the dataset records it, in degrees. */
  yaw?: number;
  /** The labels and boxes are those of the picture mirrored about x = 0. */
  mirrored?: boolean;
}

export interface LabelledImages {
  scheme: Scheme;
  /** With each label's hidden points. */
  images: (TrainingImage & { hidden: number[][] })[];
}

export interface TrainingLabels {
  scheme: Scheme;
  meanShape: Shape<'canonical'>;
  images: TrainingImage[];
}

/** The card of a new model, which has one repeat unless its trainer says otherwise. */
export function newCard(
  { preset, seed, terms }: TrainingOptions,
  scheme: Scheme,
  record: TrainingRecord,
  faces: number,
  stageErrors: number[],
): ModelCard {
  const ownScheme = isCustom(scheme) ? scheme : undefined;
  const trained = { stages: stageErrors.length, repeats: 1, faces, ...record.card, stageErrors };
  return { preset, seed, terms, scheme: scheme.id, ownScheme, ...trained, adaptations: [] };
}

/** Takes the mean shape, and fills in the points that labels miss. */
export function completeLabels(
  { scheme, images }: Omit<TrainingLabels, 'meanShape'>,
  options: Pick<TrainingOptions, 'scheme' | 'mirror'>,
): TrainingLabels {
  const labels = images.flatMap((image) => image.labels);
  let meanShape = meanShapeOf(labels, scheme);
  const mirroring = options.mirror !== false;
  if (isCustom(scheme)) {
    if (mirroring && !fitsScheme(meanShape, scheme)) {
      throw new InputError(
        `The mirror pairs of "${scheme.title}" do not mirror each other in these labels. Correct them, or train without mirroring.`,
      );
    }
  } else if (!fitsScheme(meanShape, scheme)) {
    // A lab's own points, which only happen to be as many as a known scheme's.
    const own = schemeById(`points${scheme.pointCount}`);
    if (options.scheme !== undefined)
      throw new InputError(
        `The labels' points are not in the order of ${scheme.id}. Use the scheme ${own.id}.`,
      );
    scheme = own;
    meanShape = meanShapeOf(labels, scheme);
  }
  const filled = imputeMissingPoints(labels, meanShape).values();
  for (const image of images) image.labels = image.labels.map(() => filled.next().value!);
  const mirrored = scheme.mirror && mirroring;
  return { scheme, meanShape: mirrored ? symmetricMean(meanShape, scheme) : meanShape, images };
}
