import { unwarped, type WarpedImage } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { GreyImage, Landmarks } from '../../core/records/frame.ts';
import { describeFit, type FitDescriptor } from '../../core/audit/fit-descriptor.ts';
import { ReferenceFitter, type ReferenceFit } from '../../core/audit/reference-fit.ts';
import { Cascade } from '../../core/models/sdm/fit/cascade.ts';
import type { SdmModel } from '../../core/models/sdm/fit/model.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { registerSchemes } from '../../core/shapes/schemes.ts';
import { FaceFinder } from '../../core/models/sdm/fit/face-finder.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export class AuditWork {
  private pyramid!: Pyramid;
  private opinion!: ReferenceFitter;
  private cascade!: Cascade;
  private finder!: FaceFinder;

  /** `schemes` are the lab's own. */
  load(model: SdmModel, schemes: Scheme[] = []): void {
    registerSchemes(schemes);
    const kernels = loadKernels();
    this.cascade = new Cascade(kernels, model);
    this.finder = new FaceFinder(loadDetector(kernels), this.cascade, model.card.repeats);
    this.opinion = new ReferenceFitter(this.finder, this.cascade);
    this.pyramid = new Pyramid(kernels);
  }

  fitAtLabels(image: GreyImage, labels: Landmarks[]): (ReferenceFit | undefined)[] {
    return this.opinion.fit(this.viewOf(image), labels);
  }

  /** Of the largest face. */
  describe(image: GreyImage): FitDescriptor | undefined {
    const view = this.viewOf(image);
    const [face] = this.finder.find(view, 'largest');
    return face && describeFit(this.cascade, view, face);
  }

  private viewOf(image: GreyImage): WarpedImage {
    return unwarped(this.pyramid.load(image));
  }
}
