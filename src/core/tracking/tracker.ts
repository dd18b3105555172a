import { Opium, type OpiumSettings } from '../adaptation/opium.ts';
import type { Detector } from '../detection/detector.ts';
import type { ViolaJones } from '../detection/viola-jones.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { AnyModel } from '../models/any-model.ts';
import { createFitter } from '../models/create-fitter.ts';
import type { Prediction } from '../records/frame.ts';
import type { StageData } from '../sdm/model.ts';
import type { Box } from '../shapes/shape.ts';
import { Follower } from '../video/follower.ts';
import type { Glance } from '../video/glance.ts';
import type { Wanted } from './face-finder.ts';
import type { FaceFitter, FittedFace } from './fitter.ts';

export interface TrackerSettings {
  wanted: Wanted;
  /** J; the default is the model's. */
  repeats?: number;
  /** Learn from each frame's first face, and start afresh after `resetPeriod` frames or with a new subject. */
  online?: OpiumSettings & { resetPeriod: number };
}

export interface Shot {
  /** With none, our detector looks for the faces. */
  boxes: readonly Box[];
  subject?: string;
  /** Absent for a photo. Several videos may be under way, each in its own `lane`. */
  video?: { lane: number; first: boolean; glance: Glance };
}

/** Takes frames in order and gives their faces, adapting as it goes if asked to. */
export class Tracker {
  private readonly kernels: Kernels;
  private readonly followers: Follower[] = [];
  private readonly scheme: string;
  private readonly settings: TrackerSettings;
  private readonly repeats: number;
  private readonly fitter: FaceFitter;
  private readonly opium: Opium | undefined;
  private subject: string | undefined;
  private sinceReset = 0;

  constructor(kernels: Kernels, detector: Detector | ViolaJones, model: AnyModel, settings: TrackerSettings) {
    this.kernels = kernels;
    this.scheme = model.card.scheme;
    this.settings = settings;
    this.repeats = settings.repeats ?? model.card.repeats;
    this.fitter = createFitter(kernels, detector, model, settings.repeats);
    const { cascade } = this.fitter;
    this.opium = settings.online && cascade && new Opium(kernels, cascade, settings.online);
  }

  /** As adapted so far. */
  get stages(): StageData[] {
    return this.opium?.stages ?? [];
  }

  track(view: View, shot: Shot): Prediction[] {
    const { opium, scheme } = this;
    const { subject } = shot;
    const { online } = this.settings;
    if (subject !== this.subject || this.sinceReset === online?.resetPeriod) {
      opium?.reset();
      this.sinceReset = 0;
    }
    this.subject = subject;
    this.sinceReset++;
    const { faces, lead } = this.fit(view, shot);
    if (lead?.start) opium?.learn(view, lead.start, this.repeats);
    return faces.map(({ shape, hidden, box, confidence, pointConfidence, pose }) => ({
      landmarks: { scheme, points: shape, hidden },
      box,
      confidence,
      pointConfidence,
      pose,
    }));
  }

  private fit(view: View, { boxes, video }: Shot): { faces: FittedFace[]; lead: FittedFace | undefined } {
    const { fitter, followers } = this;
    const { wanted } = this.settings;
    if (!video) {
      const faces = boxes.length > 0 ? fitter.inBoxes(view, boxes, wanted) : fitter.find(view, wanted);
      return { faces, lead: faces[0] };
    }
    if (video.first) followers[video.lane] = new Follower(this.kernels, fitter, wanted);
    const follower = followers[video.lane]!;
    return { faces: follower.next(view, video.glance, boxes), lead: follower.lead };
  }
}
