import { headsFor, type Detector } from '../detection/detector.ts';
import { headFrameAround } from '../detection/head.ts';
import type { WarpedImage } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import {
  OPIUM_RESET_PERIOD,
  type OnlineAdapter,
  type OnlineSettings,
} from '../models/interface/adaptation.ts';
import { facesIn, type FaceFitter, type FittedFace } from '../models/interface/fitter.ts';
import type { Model } from '../models/interface/model.ts';
import { isUntrained } from '../models/interface/yaw-range.ts';
import { capability, createFitter, refined } from '../models/registry.ts';
import type { Prediction } from '../records/frame.ts';
import type { ModelCard } from '../records/model-card.ts';
import { schemeById } from '../shapes/schemes.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import type { FrameSignature } from './video/frame-signature.ts';
import { MultiFaceTracker, type Identity, type VideoSettings } from './video/multi-face-tracker.ts';

/** The yaw of a fit this confident is not checked. */
const SKIP_YAW_CHECK_CONFIDENCE = 0.9;

export interface TrackerSettings extends Pick<VideoSettings, 'wanted' | 'anybody'> {
  /** J; the default is the model's. */
  repeats?: number;
  refine?: boolean;
  online?: OnlineSettings;
}

export interface TrackedFace extends Prediction<'image'>, Identity, Pick<FittedFace, 'whole'> {
  /** The head's yaw, if the model was not trained for a face turned so far. */
  untrainedYaw?: number;
  /** Set if only one face of a video is wanted, and somebody else has been seen in it by now. */
  othersSeen?: boolean;
}

interface VideoFrame {
  /** Several videos may be under way, each in its own slot. */
  slot: number;
  first: boolean;
  /** Whether frames were skipped before this one. */
  later?: boolean;
  signature: FrameSignature;
}

interface Video {
  tracker: MultiFaceTracker;
  subject: string | undefined;
  /** The id of the person whom the adapter has learnt from. */
  learntFrom?: number;
}

export interface FrameContext {
  /** If there are none, the detector finds the faces. */
  boxes: readonly Box<'image'>[];
  subject?: string;
  /** Absent for a photo. */
  video?: VideoFrame;
}

/** Takes frames in order and gives their faces, adapting as it goes if asked to. */
export class Tracker {
  /** Set if the tracker adapts as it goes. */
  readonly adapter: OnlineAdapter | undefined;
  private readonly kernels: Kernels;
  private readonly videos: Video[] = [];
  private readonly detector: Detector;
  private readonly card: ModelCard;
  private readonly settings: TrackerSettings;
  private readonly fitter: FaceFitter;
  private readonly resetPeriod: number;
  private subject: string | undefined;
  private sinceReset = 0;

  constructor(kernels: Kernels, detector: Detector, model: Model, settings: TrackerSettings) {
    const { online, repeats } = settings;
    this.kernels = kernels;
    this.detector = detector;
    this.card = model.card;
    this.settings = settings;
    if (settings.refine) model = refined(model);
    this.adapter =
      online &&
      capability(model.card, 'adapt').createOnlineAdapter(kernels, detector, model, online, repeats);
    this.fitter = this.adapter?.fitter ?? createFitter(kernels, detector, model, repeats);
    this.resetPeriod = online?.resetPeriod ?? (online?.method === 'auto' ? Infinity : OPIUM_RESET_PERIOD);
  }

  track(image: WarpedImage, context: FrameContext): TrackedFace[] {
    const { scheme } = this.card;
    const { subject } = context;
    if (subject !== this.subject || this.sinceReset === this.resetPeriod) {
      this.adapter?.reset();
      this.sinceReset = 0;
    }
    this.subject = subject;
    this.sinceReset++;
    const { faces, othersSeen } = this.fit(image, context);
    return faces.map(
      ({ id, provisional, formerId, shape, hidden, whole, box, confidence, pointConfidence, pose }) => ({
        id,
        provisional,
        formerId,
        landmarks: { scheme, points: shape, hidden },
        whole,
        box,
        confidence,
        pointConfidence,
        pose,
        untrainedYaw:
          confidence < SKIP_YAW_CHECK_CONFIDENCE
            ? this.untrainedYaw(image, whole?.points ?? shape)
            : undefined,
        othersSeen,
      }),
    );
  }

  /** Takes a frame that an earlier run tracked, so that the video's later frames go on with its ids. */
  recall(image: WarpedImage, { subject, video }: FrameContext, faces: readonly Prediction<'image'>[]): void {
    if (!video) return;
    const fitted = faces.filter(({ landmarks }) => landmarks.scheme === this.card.scheme);
    const shapes = fitted.map(({ landmarks, ...face }) => ({ ...face, shape: landmarks.points }));
    this.videoAt(video, subject).tracker.recall(image, video.signature, shapes);
  }

  /** Asks the detector, since a model's own landmarks never turn farther than its training faces. */
  private untrainedYaw({ pyramid }: WarpedImage, shape: Shape): number | undefined {
    const head =
      this.card.views && headsFor(this.card, this.detector).headAt(pyramid, headFrameAround(shape));
    return head && head.score > 0 && isUntrained(this.card, head.yaw) ? head.yaw : undefined;
  }

  private fit(
    image: WarpedImage,
    { boxes, subject, video }: FrameContext,
  ): { faces: (FittedFace & Identity)[]; othersSeen?: boolean } {
    if (!video) {
      const faces = facesIn(this.fitter, image, boxes, this.settings.wanted);
      if (faces[0]) this.adapter?.learn(image, faces[0]);
      return { faces: faces.map((face, id) => ({ ...face, id })) };
    }
    const own = this.videoAt(video, subject);
    const faces = own.tracker.next(image, video.signature, boxes);
    const { primaryFace: primary, othersSeen } = own.tracker;
    if (primary) {
      // Two videos show one person only if they have a subject.
      if (primary.id !== own.learntFrom && (own.learntFrom !== undefined || subject === undefined))
        this.adapter?.reset();
      own.learntFrom = primary.id;
      this.adapter?.learn(image, primary);
    }
    return { faces, othersSeen: othersSeen || undefined };
  }

  private videoAt({ slot, first, later }: VideoFrame, subject: string | undefined): Video {
    const { kernels, fitter, detector, videos } = this;
    if (first) {
      const settings = {
        ...this.settings,
        scheme: schemeById(this.card.scheme),
        recogniser: detector.recogniser,
      };
      videos[slot] = {
        tracker: new MultiFaceTracker(kernels, fitter, settings),
        subject,
      };
    }
    const video = videos[slot]!;
    if (later) video.tracker.interrupt(subject !== video.subject);
    video.subject = subject;
    return video;
  }
}
