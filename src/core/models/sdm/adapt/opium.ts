// The thesis's unsupervised adaptation by OPIUM (the Online Pseudo-Inverse Update Method), in which each chosen
// stage learns to step straight to the cascade's final fit. OPIUM-Light resets θ to cI before every update, and
// OPIUM-Dynamic gives the new sample the weight α and discounts the earlier ones by 2 - α.
import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { adaptedStages, type OpiumSettings } from '../../interface/adaptation.ts';
import { stepTo, type Fit } from '../fit/cascade.ts';
import type { StageData } from '../fit/model.ts';
import type { SdmPredictor } from '../fit/predictor.ts';
import { StageUpdater } from './stage-updater.ts';

/** θ is exact for this many updates, and is then compressed to a lower rank. */
const EXACT_UPDATES = 256;

export class Opium {
  /** The model's stages, as adapted so far. */
  stages: StageData[] = [];
  private readonly kernels: Kernels;
  private readonly predictor: SdmPredictor;
  private readonly settings: OpiumSettings;
  private readonly updaters = new Map<number, StageUpdater>();

  constructor(kernels: Kernels, predictor: SdmPredictor, settings: OpiumSettings) {
    this.kernels = { ...kernels, heap: new Heap(kernels.heap.memory) };
    this.predictor = predictor;
    this.settings = settings;
    this.reset();
  }

  /** Returns to the model as it was given. */
  reset(): void {
    const { kernels, predictor } = this;
    const { method, stages, c } = this.settings;
    kernels.heap.clear();
    this.stages = [...predictor.model.stages];
    for (const index of adaptedStages(this.stages.length, stages)) {
      const stage = this.stages[index]!;
      const light = method === 'opium-light';
      const updater = new StageUpdater(kernels, stage, light ? 1 : EXACT_UPDATES, light ? c : undefined);
      this.updaters.set(index, updater);
      predictor.stages[index]!.regressor.personalise(stage.personal);
    }
  }

  learn(image: WarpedImage, start: Affine, repeats: number): void {
    const { predictor } = this;
    const { method } = this.settings;
    const alpha = method === 'opium-dynamic' ? this.settings.alpha : 1;
    const lastRepeat: Fit[] = [];
    const final = predictor.fit(image, start, repeats, (stage, { shape, frame }) => {
      lastRepeat[stage] = { shape: shape.slice(), frame };
    });
    for (const [index, updater] of this.updaters) {
      const { extractor, regressor } = predictor.stages[index]!;
      if (method === 'opium-light') updater.greville.reset();
      updater.greville.discount(2 - alpha);
      const sample = { features: extractor.features, residual: stepTo(final.shape, lastRepeat[index]!) };
      const personal = updater.update([sample], alpha);
      regressor.personalise(personal);
      this.stages[index] = { ...this.stages[index]!, personal };
    }
  }
}
