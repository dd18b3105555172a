import { plainView, type View } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { GreyImage, Landmarks } from '../../core/records/frame.ts';
import { glimpseOf, type Glimpse } from '../../core/review/glimpse.ts';
import { SecondOpinion, type Sighting } from '../../core/review/second-opinion.ts';
import { Cascade } from '../../core/sdm/cascade.ts';
import type { Model } from '../../core/sdm/model.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { learnSchemes } from '../../core/shapes/schemes.ts';
import { FaceFinder } from '../../core/tracking/face-finder.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export class ReviewWork {
  private pyramid!: Pyramid;
  private opinion!: SecondOpinion;
  private cascade!: Cascade;
  private finder!: FaceFinder;

  /** `schemes` are the lab's own. */
  load(model: Model, schemes: Scheme[] = []): void {
    learnSchemes(schemes);
    const kernels = loadKernels();
    this.cascade = new Cascade(kernels, model);
    this.finder = new FaceFinder(loadDetector(kernels), this.cascade, model.card.repeats);
    this.opinion = new SecondOpinion(this.finder, this.cascade);
    this.pyramid = new Pyramid(kernels);
  }

  sight(image: GreyImage, labels: Landmarks[]): (Sighting | undefined)[] {
    return this.opinion.sight(this.viewOf(image), labels);
  }

  /** Of the largest face. */
  glimpse(image: GreyImage): Glimpse | undefined {
    const view = this.viewOf(image);
    const [face] = this.finder.find(view, 'largest');
    return face && glimpseOf(this.cascade, view, face);
  }

  private viewOf(image: GreyImage): View {
    return plainView(this.pyramid.load(image));
  }
}
