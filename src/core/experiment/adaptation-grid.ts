import { Opium, type OpiumSettings } from '../models/sdm/adapt/opium.ts';
import { personalOf, refined, type PersonalParameters } from '../models/sdm/adapt/personal.ts';
import { Personaliser, type PersonalSample } from '../models/sdm/adapt/personaliser.ts';
import { PseudoLabeller } from '../models/sdm/adapt/pseudo-labeller.ts';
import type { Detector } from '../detection/detector.ts';
import { unwarped, type WarpedImage } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { matchByOverlap } from '../metrics/matching.ts';
import type { Model } from '../models/interface/model.ts';
import type { GreyImage } from '../records/frame.ts';
import { Cascade } from '../models/sdm/fit/cascade.ts';
import type { SdmModel } from '../models/sdm/fit/model.ts';
import type { Affine } from '../shapes/affine.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import { FaceFinder } from '../models/sdm/fit/face-finder.ts';
import { facesIn } from '../models/interface/fitter.ts';
import { REPEATS } from './sampling.ts';

export interface GridSettings extends Omit<OpiumSettings, 'method'> {
  method: OpiumSettings['method'] | 'auto';
  /** Whether `auto` learns from them. */
  labels: boolean;
  seed: number;
  /** τ, rising from 0. */
  imageCounts: number[];
}

export interface LabelledImage {
  image: GreyImage;
  /** With none, our detector looks for the face. */
  boxes: readonly Box[];
  /** In the model's scheme. */
  label: Shape;
}

/** What was learnt, and the values of J that it is scored at. */
interface AdaptedWeights {
  personal: PersonalParameters;
  repeats: readonly number[];
}

/**
 * Every cell of the τ by J table, for one subject at a time. Images pass through once: a cell is a snapshot of
 * the weights after τ of them, so the sets of adaptation images are nested.
 */
export class AdaptationGrid {
  private readonly settings: GridSettings;
  private readonly pyramid: Pyramid;
  private readonly base: Cascade;
  /** Takes on each variant's weights in turn. */
  private readonly scored: Cascade;
  private readonly finder: FaceFinder;
  /** One for each J, since OPIUM learns from the fit that J repeats give. */
  private readonly opiums: Opium[];
  private readonly personaliser: Personaliser;
  /** Set if `auto` may read no label. */
  private readonly teacher: PseudoLabeller | undefined;
  private studies: PersonalSample[] = [];
  private variants: AdaptedWeights[] = [];
  private learnt = 0;

  constructor(
    kernels: Kernels,
    detector: Detector,
    model: SdmModel,
    settings: GridSettings,
    teacher?: Model,
  ) {
    const { method } = settings;
    this.settings = settings;
    this.pyramid = new Pyramid(kernels);
    this.base = new Cascade(kernels, model);
    this.scored = new Cascade(kernels, model);
    this.finder = new FaceFinder(detector, this.base, model.card.repeats);
    this.personaliser = new Personaliser(kernels, settings.labels ? refined(model) : model);
    this.teacher =
      method === 'auto' && !settings.labels
        ? new PseudoLabeller(kernels, detector, model, teacher)
        : undefined;
    this.opiums =
      method === 'auto'
        ? []
        : REPEATS.map(() => new Opium(kernels, new Cascade(kernels, model), { ...settings, method }));
  }

  startSubject(): void {
    this.variants = [{ personal: personalOf(this.base.model), repeats: REPEATS }];
    this.startControl();
  }

  /** Forgets the images but keeps their cells, so that those of the control come after them. */
  startControl(): void {
    for (const opium of this.opiums) opium.reset();
    this.studies = [];
    this.learnt = 0;
  }

  /** False if no face was found to learn from. Only `auto` with labels reads the label. */
  learn({ image, boxes, label }: LabelledImage): boolean {
    const view = unwarped(this.pyramid.load(image));
    if (this.settings.method === 'auto') {
      const advice = this.teacher?.label(view, boxes) ?? { label };
      const study = 'label' in advice && this.personaliser.prepare(view, advice.label);
      // Refusing a frame is part of learning without labels, so that frame still counts.
      if (study) this.studies.push(study);
      else if (!this.teacher) return false;
    } else {
      const [face] = facesIn(this.finder, view, boxes, 'largest');
      if (!face) return false;
      this.opiums.forEach((opium, column) => opium.learn(view, face.start, REPEATS[column]!));
    }
    if (this.settings.imageCounts.includes(++this.learnt)) this.variants.push(...this.snapshot());
    return true;
  }

  /**
   * Each cell's fit, row by row, all from one start. The label only says which of the faces found is the
   * subject's; if none is, there are no fits.
   */
  fit({ image, boxes, label }: LabelledImage): Shape[] | undefined {
    const view = unwarped(this.pyramid.load(image));
    const faces = facesIn(this.finder, view, boxes, 'all');
    const shapes = faces.map(({ shape }) => shape);
    const face = faces[matchByOverlap([label], shapes)[0]!];
    return face && this.variants.flatMap((variant) => this.fitsOf(variant, view, face.start));
  }

  private snapshot(): AdaptedWeights[] {
    if (this.settings.method === 'auto')
      return [{ personal: this.personaliser.learn(this.studies), repeats: REPEATS }];
    return this.opiums.map(({ stages }, column) => ({
      personal: personalOf({ ...this.base.model, stages }),
      repeats: [REPEATS[column]!],
    }));
  }

  /** The longest run passes through the shorter ones' results. */
  private fitsOf({ personal, repeats }: AdaptedWeights, view: WarpedImage, start: Affine): Shape[] {
    const { scored } = this;
    const fits: Shape[] = [];
    let done = 0;
    scored.personalise(personal);
    scored.fit(view, start, repeats.at(-1)!, (stage, { shape }) => {
      if (stage === scored.stages.length - 1 && repeats.includes(++done)) fits.push(shape.slice());
    });
    return fits;
  }
}
