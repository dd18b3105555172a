import { Opium, type OpiumSettings } from '../adaptation/opium.ts';
import type { ViolaJones } from '../detection/viola-jones.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Prediction } from '../records/frame.ts';
import { Cascade } from '../sdm/cascade.ts';
import type { Model, StageData } from '../sdm/model.ts';
import type { Box } from '../shapes/shape.ts';
import { FaceFinder, type Wanted } from './face-finder.ts';

export interface TrackerSettings {
  wanted: Wanted;
  /** J; the default is the model's. */
  repeats?: number;
  /** Learn from each frame's largest face, and start afresh after `resetPeriod` frames or with a new subject. */
  online?: OpiumSettings & { resetPeriod: number };
}

export interface Shot {
  /** With none, our detector looks for the faces. */
  boxes: readonly Box[];
  subject?: string;
}

/** Takes frames in order and gives their faces, adapting as it goes if asked to. */
export class Tracker {
  private readonly model: Model;
  private readonly settings: TrackerSettings;
  private readonly repeats: number;
  private readonly finder: FaceFinder;
  private readonly opium: Opium | undefined;
  private subject: string | undefined;
  private sinceReset = 0;

  constructor(kernels: Kernels, detector: ViolaJones, model: Model, settings: TrackerSettings) {
    const cascade = new Cascade(kernels, model);
    this.model = model;
    this.settings = settings;
    this.repeats = settings.repeats ?? model.card.repeats;
    this.finder = new FaceFinder(detector, cascade, this.repeats);
    this.opium = settings.online && new Opium(kernels, cascade, settings.online);
  }

  /** As adapted so far. */
  get stages(): StageData[] {
    return this.opium?.stages ?? this.model.stages;
  }

  track(view: View, { boxes, subject }: Shot): Prediction[] {
    const { finder, opium } = this;
    const { wanted, online } = this.settings;
    if (subject !== this.subject || this.sinceReset === online?.resetPeriod) {
      opium?.reset();
      this.sinceReset = 0;
    }
    this.subject = subject;
    this.sinceReset++;
    const faces = boxes.length > 0 ? finder.inBoxes(view, boxes, wanted) : finder.find(view, wanted);
    if (faces[0]) opium?.learn(view, faces[0].start, this.repeats);
    const { scheme } = this.model.card;
    return faces.map(({ shape, box, confidence }) => ({
      landmarks: { scheme, points: shape },
      box,
      confidence,
    }));
  }
}
