import { OnlineLearner } from '../adaptation/online-learner.ts';
import { adaptedStages, Opium } from '../adaptation/opium.ts';
import { refined } from '../adaptation/personal.ts';
import type { Detector } from '../detection/detector.ts';
import { InputError } from '../errors.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { AnyModel } from '../models/any-model.ts';
import { createFitter } from '../models/create-fitter.ts';
import type { Prediction } from '../records/frame.ts';
import type { ModelCard } from '../records/model-card.ts';
import type { StageData } from '../sdm/model.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import { Follower } from '../video/follower.ts';
import type { Glance } from '../video/glance.ts';
import { isUntrained } from '../views/reach.ts';
import type { Wanted } from './face-finder.ts';
import { facesIn, type FaceFitter, type FittedFace } from './fitter.ts';
import { headStart } from './head-start.ts';
import { OPIUM_RESET_PERIOD, type OnlineSettings } from './online-settings.ts';

/** A fit this good is not worth asking about. */
const BEYOND_DOUBT = 0.9;

export interface TrackerSettings {
  wanted: Wanted;
  /** J; the default is the model's. */
  repeats?: number;
  refine?: boolean;
  online?: OnlineSettings;
}

export interface TrackedFace extends Prediction {
  /** The head's yaw, if the model was not trained for a face turned so far. */
  untrainedYaw?: number;
}

export interface Shot {
  /** With none, our detector looks for the faces. */
  boxes: readonly Box[];
  subject?: string;
  /** Absent for a photo. Several videos may be under way, each in its own `lane`. */
  video?: { lane: number; first: boolean; glance: Glance };
}

/** Throws if the model cannot adapt as asked. */
export function checkOnline(model: AnyModel, online: OnlineSettings | undefined): void {
  if (!online) return;
  if ('kind' in model) throw new InputError('Only a single SDM can adapt while it tracks.');
  if (online.method !== 'auto') adaptedStages(model.stages.length, online.stages);
}

/** Takes frames in order and gives their faces, adapting as it goes if asked to. */
export class Tracker {
  private readonly kernels: Kernels;
  private readonly followers: Follower[] = [];
  private readonly detector: Detector;
  private readonly card: ModelCard;
  private readonly settings: TrackerSettings;
  private readonly repeats: number;
  private readonly fitter: FaceFitter;
  private readonly learner: Opium | OnlineLearner | undefined;
  private readonly resetPeriod: number;
  private subject: string | undefined;
  private sinceReset = 0;

  constructor(kernels: Kernels, detector: Detector, model: AnyModel, settings: TrackerSettings) {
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
          ? new OnlineLearner(kernels, detector, cascade)
          : new Opium(kernels, cascade, { ...online, method });
    }
    this.resetPeriod = online?.resetPeriod ?? (this.learner instanceof Opium ? OPIUM_RESET_PERIOD : Infinity);
  }

  /** As OPIUM has adapted them so far. */
  get stages(): StageData[] {
    return this.learner instanceof Opium ? this.learner.stages : [];
  }

  track(view: View, shot: Shot): TrackedFace[] {
    const { learner } = this;
    const { scheme } = this.card;
    const { subject } = shot;
    if (subject !== this.subject || this.sinceReset === this.resetPeriod) {
      learner?.reset();
      this.sinceReset = 0;
    }
    this.subject = subject;
    this.sinceReset++;
    const { faces, lead } = this.fit(view, shot);
    if (lead?.start) learner?.learn(view, lead.start, this.repeats);
    return faces.map(({ shape, hidden, box, confidence, pointConfidence, pose }) => ({
      landmarks: { scheme, points: shape, hidden },
      box,
      confidence,
      pointConfidence,
      pose,
      untrainedYaw: confidence < BEYOND_DOUBT ? this.untrainedYaw(view, shape) : undefined,
    }));
  }

  /** The detector is asked, as a model's own landmarks never turn farther than it was taught. */
  private untrainedYaw({ pyramid }: View, shape: Shape): number | undefined {
    const head = this.card.views && this.detector.heads.headAt(pyramid, headStart(shape));
    return head && head.score > 0 && isUntrained(this.card, head.yaw) ? head.yaw : undefined;
  }

  private fit(view: View, { boxes, video }: Shot): { faces: FittedFace[]; lead: FittedFace | undefined } {
    const { fitter, followers } = this;
    const { wanted } = this.settings;
    if (!video) {
      const faces = facesIn(fitter, view, boxes, wanted);
      return { faces, lead: faces[0] };
    }
    if (video.first) followers[video.lane] = new Follower(this.kernels, fitter, wanted);
    const follower = followers[video.lane]!;
    return { faces: follower.next(view, video.glance, boxes), lead: follower.lead };
  }
}
