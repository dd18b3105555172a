import { OnlineAdapter } from '../models/sdm/adapt/online-adapter.ts';
import { adaptedStages, Opium } from '../models/sdm/adapt/opium.ts';
import { refined } from '../models/sdm/adapt/personal.ts';
import type { Detector } from '../detection/detector.ts';
import { InputError } from '../errors.ts';
import type { WarpedImage } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Model } from '../models/interface/model.ts';
import { createFitter } from '../models/registry.ts';
import type { Prediction } from '../records/frame.ts';
import type { ModelCard } from '../records/model-card.ts';
import type { StageData } from '../models/sdm/fit/model.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import { MultiFaceTracker } from './video/multi-face-tracker.ts';
import type { FrameSignature } from './video/frame-signature.ts';
import { isUntrained } from '../models/interface/yaw-range.ts';
import type { WantedFaces } from '../models/sdm/fit/face-finder.ts';
import { facesIn, type FaceFitter, type FittedFace } from '../models/interface/fitter.ts';
import { headFrameAround } from '../detection/head-start.ts';
import { OPIUM_RESET_PERIOD, type OnlineSettings } from './online-settings.ts';

/** A fit this good is not worth asking about. */
const SKIP_YAW_CHECK_CONFIDENCE = 0.9;

export interface TrackerSettings {
  wanted: WantedFaces;
  /** J; the default is the model's. */
  repeats?: number;
  refine?: boolean;
  online?: OnlineSettings;
}

export interface TrackedFace extends Prediction {
  /** The head's yaw, if the model was not trained for a face turned so far. */
  untrainedYaw?: number;
}

export interface FrameContext {
  /** With none, our detector looks for the faces. */
  boxes: readonly Box[];
  subject?: string;
  /** Absent for a photo. Several videos may be under way, each in its own `lane`. */
  video?: { lane: number; first: boolean; signature: FrameSignature };
}

/** Throws if the model cannot adapt as asked. */
export function checkOnline(model: Model, online: OnlineSettings | undefined): void {
  if (!online) return;
  if ('kind' in model) throw new InputError('Only a single SDM can adapt while it tracks.');
  if (online.method !== 'auto') adaptedStages(model.stages.length, online.stages);
}

/** Takes frames in order and gives their faces, adapting as it goes if asked to. */
export class Tracker {
  private readonly kernels: Kernels;
  private readonly videoTrackers: MultiFaceTracker[] = [];
  private readonly detector: Detector;
  private readonly card: ModelCard;
  private readonly settings: TrackerSettings;
  private readonly repeats: number;
  private readonly fitter: FaceFitter;
  private readonly learner: Opium | OnlineAdapter | undefined;
  private readonly resetPeriod: number;
  private subject: string | undefined;
  private sinceReset = 0;

  constructor(kernels: Kernels, detector: Detector, model: Model, settings: TrackerSettings) {
    const { online } = settings;
    checkOnline(model, online);
    this.kernels = kernels;
    this.detector = detector;
    this.card = model.card;
    this.settings = settings;
    this.repeats = settings.repeats ?? model.card.repeats;
    this.fitter = createFitter(kernels, detector, settings.refine ? refined(model) : model, settings.repeats);
    const { cascade } = this.fitter;
    if (online && cascade) {
      const { method } = online;
      this.learner =
        method === 'auto'
          ? new OnlineAdapter(kernels, detector, cascade)
          : new Opium(kernels, cascade, { ...online, method });
    }
    this.resetPeriod = online?.resetPeriod ?? (this.learner instanceof Opium ? OPIUM_RESET_PERIOD : Infinity);
  }

  /** As OPIUM has adapted them so far. */
  get stages(): StageData[] {
    return this.learner instanceof Opium ? this.learner.stages : [];
  }

  track(image: WarpedImage, context: FrameContext): TrackedFace[] {
    const { learner } = this;
    const { scheme } = this.card;
    const { subject } = context;
    if (subject !== this.subject || this.sinceReset === this.resetPeriod) {
      learner?.reset();
      this.sinceReset = 0;
    }
    this.subject = subject;
    this.sinceReset++;
    const { faces, primary } = this.fit(image, context);
    if (primary?.start) learner?.learn(image, primary.start, this.repeats);
    return faces.map(({ shape, hidden, box, confidence, pointConfidence, pose }) => ({
      landmarks: { scheme, points: shape, hidden },
      box,
      confidence,
      pointConfidence,
      pose,
      untrainedYaw: confidence < SKIP_YAW_CHECK_CONFIDENCE ? this.untrainedYaw(image, shape) : undefined,
    }));
  }

  /** The detector is asked, as a model's own landmarks never turn farther than it was taught. */
  private untrainedYaw({ pyramid }: WarpedImage, shape: Shape): number | undefined {
    const head = this.card.views && this.detector.heads.headAt(pyramid, headFrameAround(shape));
    return head && head.score > 0 && isUntrained(this.card, head.yaw) ? head.yaw : undefined;
  }

  private fit(
    image: WarpedImage,
    { boxes, video }: FrameContext,
  ): { faces: FittedFace[]; primary: FittedFace | undefined } {
    const { fitter, videoTrackers } = this;
    const { wanted } = this.settings;
    if (!video) {
      const faces = facesIn(fitter, image, boxes, wanted);
      return { faces, primary: faces[0] };
    }
    if (video.first) videoTrackers[video.lane] = new MultiFaceTracker(this.kernels, fitter, wanted);
    const videoTracker = videoTrackers[video.lane]!;
    return { faces: videoTracker.next(image, video.signature, boxes), primary: videoTracker.primary };
  }
}
