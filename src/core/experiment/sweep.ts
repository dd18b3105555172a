import { exampleOf, learnFromLabels, type Example } from '../adaptation/labelled-update.ts';
import { Opium, type OpiumSettings } from '../adaptation/opium.ts';
import type { ViolaJones } from '../detection/viola-jones.ts';
import { plainView, type View } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Quantised } from '../linalg/quantised.ts';
import { matchByOverlap } from '../metrics/matching.ts';
import type { GreyImage } from '../records/frame.ts';
import { Cascade } from '../sdm/cascade.ts';
import type { Model } from '../sdm/model.ts';
import type { Affine } from '../shapes/affine.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import { FaceFinder, type FoundFace, type Wanted } from '../tracking/face-finder.ts';
import { REPEATS } from './plan.ts';

export interface SweepSettings extends Omit<OpiumSettings, 'method'> {
  method: OpiumSettings['method'] | 'auto';
  seed: number;
  /** τ, rising from 0. */
  imageCounts: number[];
}

export interface Trial {
  image: GreyImage;
  /** With none, our detector looks for the face. */
  boxes: readonly Box[];
  /** In the model's scheme. */
  label: Shape;
}

/** Each stage's personal weights, and the values of J that they are scored at. */
interface Variant {
  weights: (Quantised | undefined)[];
  repeats: readonly number[];
}

/**
 * Every cell of the τ by J table, for one subject at a time. Images pass through once: a cell is a snapshot of
 * the weights after τ of them, so the sets of adaptation images are nested.
 */
export class Sweep {
  private readonly kernels: Kernels;
  private readonly settings: SweepSettings;
  private readonly pyramid: Pyramid;
  private readonly base: Cascade;
  /** Takes on each variant's weights in turn. */
  private readonly scored: Cascade;
  private readonly finder: FaceFinder;
  /** One for each J, since OPIUM learns from the fit that J repeats give. */
  private readonly opiums: Opium[];
  private examples: Example[] = [];
  private variants: Variant[] = [];
  private learnt = 0;

  constructor(kernels: Kernels, detector: ViolaJones, model: Model, settings: SweepSettings) {
    const { method } = settings;
    this.kernels = kernels;
    this.settings = settings;
    this.pyramid = new Pyramid(kernels);
    this.base = new Cascade(kernels, model);
    this.scored = new Cascade(kernels, model);
    this.finder = new FaceFinder(detector, this.base, model.card.repeats);
    this.opiums =
      method === 'auto'
        ? []
        : REPEATS.map(() => new Opium(kernels, new Cascade(kernels, model), { ...settings, method }));
  }

  startSubject(): void {
    for (const opium of this.opiums) opium.reset();
    this.examples = [];
    this.variants = [{ weights: this.base.model.stages.map(({ personal }) => personal), repeats: REPEATS }];
    this.learnt = 0;
  }

  /** False if no face was found to learn from. Only `auto` reads the label. */
  learn({ image, boxes, label }: Trial): boolean {
    const view = plainView(this.pyramid.load(image));
    if (this.settings.method === 'auto') this.examples.push(exampleOf(this.base, this.pyramid, label));
    else {
      const [face] = this.faces(view, boxes, 'largest');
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
  fit({ image, boxes, label }: Trial): Shape[] | undefined {
    const view = plainView(this.pyramid.load(image));
    const faces = this.faces(view, boxes, 'all');
    const shapes = faces.map(({ shape }) => shape);
    const face = faces[matchByOverlap([label], shapes)[0]!];
    return face && this.variants.flatMap((variant) => this.fitsOf(variant, view, face.start));
  }

  private faces(view: View, boxes: readonly Box[], wanted: Wanted): FoundFace[] {
    return boxes.length > 0 ? this.finder.inBoxes(view, boxes, wanted) : this.finder.find(view, wanted);
  }

  private snapshot(): Variant[] {
    const { kernels, base, pyramid, examples } = this;
    const { method, seed } = this.settings;
    if (method !== 'auto') {
      return this.opiums.map(({ stages }, column) => ({
        weights: stages.map(({ personal }) => personal),
        repeats: [REPEATS[column]!],
      }));
    }
    const weights = base.stages.map((_, stage) =>
      learnFromLabels(kernels, base, pyramid, { stage, examples, seed }),
    );
    return [{ weights, repeats: REPEATS }];
  }

  /** The longest run passes through the shorter ones' results. */
  private fitsOf({ weights, repeats }: Variant, view: View, start: Affine): Shape[] {
    const { scored } = this;
    const fits: Shape[] = [];
    let done = 0;
    scored.stages.forEach(({ regressor }, stage) => regressor.personalise(weights[stage]));
    scored.fit(view, start, repeats.at(-1)!, (stage, { shape }) => {
      if (stage === scored.stages.length - 1 && repeats.includes(++done)) fits.push(shape.slice());
    });
    return fits;
  }
}
