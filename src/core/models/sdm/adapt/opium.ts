import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { adaptedStages, type OpiumSettings } from '../../interface/adaptation.ts';
import type { Cascade } from '../fit/cascade.ts';
import type { StageData } from '../fit/model.ts';
import { stepTo, type Fit } from '../fit/stage.ts';
import { StageUpdater } from './stage-updater.ts';

/** θ is exact for this many updates; after that its oldest detail is condensed. */
const EXACT_UPDATES = 256;

/** The thesis's unsupervised adaptation: each chosen stage learns to step straight to the cascade's final fit. */
export class Opium {
  /** The model's stages, as adapted so far. */
  stages: StageData[] = [];
  private readonly kernels: Kernels;
  private readonly cascade: Cascade;
  private readonly settings: OpiumSettings;
  private readonly learners = new Map<number, StageUpdater>();

  constructor(kernels: Kernels, cascade: Cascade, settings: OpiumSettings) {
    this.kernels = { ...kernels, heap: new Heap(kernels.heap.memory) };
    this.cascade = cascade;
    this.settings = settings;
    this.reset();
  }

  /** Back to the model as it was given. */
  reset(): void {
    const { kernels, cascade } = this;
    const { method, stages, c } = this.settings;
    kernels.heap.clear();
    this.stages = [...cascade.model.stages];
    for (const index of adaptedStages(this.stages.length, stages)) {
      const stage = this.stages[index]!;
      const light = method === 'opium-light';
      this.learners.set(
        index,
        new StageUpdater(kernels, stage, light ? 1 : EXACT_UPDATES, light ? c : undefined),
      );
      cascade.stages[index]!.regressor.personalise(stage.personal);
    }
  }

  learn(view: WarpedImage, start: Affine, repeats: number): void {
    const { cascade } = this;
    const { method } = this.settings;
    const alpha = method === 'opium-dynamic' ? this.settings.alpha : 1;
    const lastRepeat: Fit[] = [];
    const final = cascade.fit(view, start, repeats, (stage, { shape, frame }) => {
      lastRepeat[stage] = { shape: shape.slice(), frame };
    });
    for (const [index, learner] of this.learners) {
      const { extractor: observer, regressor } = cascade.stages[index]!;
      if (method === 'opium-light') learner.greville.reset();
      learner.greville.discount(2 - alpha);
      const lesson = { features: observer.features, residual: stepTo(final.shape, lastRepeat[index]!) };
      const personal = learner.update([lesson], alpha);
      regressor.personalise(personal);
      this.stages[index] = { ...this.stages[index]!, personal };
    }
  }
}
