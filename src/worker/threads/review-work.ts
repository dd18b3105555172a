import { plainView, type View } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { GreyImage, Landmarks } from '../../core/records/frame.ts';
import { Glimpser, type Glimpse } from '../../core/review/glimpse.ts';
import { SecondOpinion, type Sighting } from '../../core/review/second-opinion.ts';
import { Cascade } from '../../core/sdm/cascade.ts';
import type { Model } from '../../core/sdm/model.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { learnSchemes } from '../../core/shapes/schemes.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export class ReviewWork {
  private pyramid!: Pyramid;
  private opinion!: SecondOpinion;
  private glimpser!: Glimpser;

  /** `schemes` are the lab's own. */
  load(model: Model, schemes: Scheme[] = []): void {
    learnSchemes(schemes);
    const kernels = loadKernels();
    const [detector, cascade] = [loadDetector(kernels), new Cascade(kernels, model)];
    this.opinion = new SecondOpinion(detector, cascade);
    this.glimpser = new Glimpser(detector, cascade);
    this.pyramid = new Pyramid(kernels);
  }

  sight(image: GreyImage, labels: Landmarks[]): Sighting[] {
    return this.opinion.sight(this.viewOf(image), labels);
  }

  judge(image: GreyImage, landmarks: Landmarks): ReturnType<SecondOpinion['judge']> {
    return this.opinion.judge(this.viewOf(image), landmarks);
  }

  glimpse(image: GreyImage): Glimpse | undefined {
    return this.glimpser.glimpse(this.viewOf(image));
  }

  private viewOf(image: GreyImage): View {
    return plainView(this.pyramid.load(image));
  }
}
