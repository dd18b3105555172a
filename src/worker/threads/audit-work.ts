import type { DescribedFace } from '../../core/audit/next-frames.ts';
import { referenceFits, type ReferenceFit } from '../../core/audit/reference-fit.ts';
import { unwarped } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { ViewFitter } from '../../core/models/interface/fitter.ts';
import type { Model } from '../../core/models/interface/model.ts';
import { createViewFitter } from '../../core/models/registry.ts';
import type { GreyImage, Landmarks } from '../../core/records/frame.ts';
import type { ModelCard } from '../../core/records/model-card.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { registerSchemes } from '../../core/shapes/schemes.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export class AuditWork {
  private readonly kernels = loadKernels();
  private readonly pyramid = new Pyramid(this.kernels);
  private card!: ModelCard;
  private fitter!: ViewFitter;

  /** `schemes` are the lab's own. The labels may have brought some since the thread started. */
  load(model: Model, schemes: Scheme[]): void {
    registerSchemes(schemes);
    this.card = model.card;
    this.fitter = createViewFitter(this.kernels, loadDetector(this.kernels), model);
  }

  fitAtLabels(pixels: GreyImage, labels: Landmarks[]): (ReferenceFit | undefined)[] {
    return referenceFits(this.fitter, this.card, unwarped(this.pyramid.load(pixels)), labels);
  }

  /** Describes the largest face. */
  describe(pixels: GreyImage): DescribedFace | undefined {
    const image = unwarped(this.pyramid.load(pixels));
    const [face] = this.fitter.find(image, 'largest');
    if (!face) return undefined;
    const { shape, viewIndex, error } = face;
    return { descriptor: this.fitter.views[viewIndex]!.describe(image, shape), viewIndex, error };
  }
}
