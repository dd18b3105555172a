import type { Kernels } from '../../../kernels/kernels.ts';
import { PerceptronTrainer } from '../../../networks/perceptron-trainer.ts';
import type { Random } from '../../../random.ts';
import { PatchFeatures } from '../fit/refiner.ts';
import { stepTo, takeStep } from '../fit/stage.ts';
import { IDENTITY } from '../../../shapes/affine.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { ImageCache } from './image-cache.ts';
import { OUTPUT_UNIT, REFINER_BATCH, type TrainableNetwork } from './refiner-network.ts';
import { drawSample } from './samples.ts';
import type { Workspace } from './tasks.ts';

const SCHEDULE = { rate: 0.008, decay: 0.3 };
/** In face units. The loss is each point's distance from its label, rounded off below this. */
const ROUNDING = 0.005;
/** Milder than the stages', as it only has to better fits that are already good. */
const AUGMENTATION = { located: 1, zoom: 0.06, turn: 0.07, spoilt: 0.1, blur: 0.1, stretch: 0.04 };
/** The misses come from harder samples than real faces are, and whole ones make it overstep. */
const RESIDUAL_SHARE = 0.9;

/** From what is left of a step to the slopes of the loss, in place. */
function toSlopes(left: Shape): void {
  for (let i = 0; i < left.length; i += 2) {
    const factor = -1 / OUTPUT_UNIT / Math.sqrt(left[i]! ** 2 + left[i + 1]! ** 2 + ROUNDING ** 2);
    left[i]! *= factor;
    left[i + 1]! *= factor;
  }
}

/**
 * Trains one member of the refiner. It starts from labels displaced by the stages' `misses` on held-out faces,
 * since they miss far less on the faces that they have learnt.
 */
export class RefinerTrainer {
  private readonly workspace: Workspace;
  private readonly pictures: ImageCache;
  private readonly misses: readonly Shape[];
  private readonly patches: PatchFeatures;
  private readonly movers: { moved: number[]; says: number[]; learner: PerceptronTrainer }[];

  constructor(
    kernels: Kernels,
    workspace: Workspace,
    pictures: ImageCache,
    member: TrainableNetwork,
    misses: readonly Shape[],
  ) {
    this.workspace = workspace;
    this.pictures = pictures;
    this.misses = misses;
    this.patches = new PatchFeatures(kernels, member.plan, workspace.plan.meanShape);
    this.movers = member.patches.map(({ moved, influences: says, layers }) => ({
      moved,
      says,
      learner: new PerceptronTrainer(kernels, layers),
    }));
  }

  learnBatch(batch: number, random: Random): void {
    const { movers, workspace } = this;
    const steps = this.feedBatch(random);
    const outputs = movers.map(({ moved, says, learner }) => {
      const moves = learner.forward();
      let at = 0;
      for (const left of steps)
        for (let i = 0; i < moved.length; i++) left[moved[i]!]! -= says[i]! * moves[at++]!;
      return moves;
    });
    steps.forEach(toSlopes);
    movers.forEach(({ moved, says, learner }, patch) => {
      const own = outputs[patch]!;
      let at = 0;
      for (const slopes of steps)
        for (let i = 0; i < moved.length; i++) own[at++] = says[i]! * slopes[moved[i]!]!;
      learner.learn(batch, { ...SCHEDULE, steps: workspace.plan.refiner.batches });
    });
  }

  /** Returns the right step for each sample. */
  private feedBatch(random: Random): Shape[] {
    const { patches, misses, pictures } = this;
    const { plan, set } = this.workspace;
    const disturbance = { ...plan.augmentation, ...AUGMENTATION };
    // So that no sample comes twice.
    const reseeded = { ...plan, seed: random.below(2 ** 31) };
    let first = 0;
    return Array.from({ length: REFINER_BATCH }, (_, sample) => {
      // A sample and its mirror image share the cost of loading their face.
      if (sample % 2 === 0) first = 2 * random.below((set.faces * plan.samplesPerFace) >> 1);
      const { view, label } = drawSample(reseeded, set, disturbance, first + (sample % 2), pictures);
      // The face stays as the sample zoomed and turned it, which makes up for having few people.
      const fit = { shape: label.slice(), frame: IDENTITY };
      const share = random.unit() < 0.5 ? -RESIDUAL_SHARE : RESIDUAL_SHARE;
      takeStep(
        fit,
        misses[random.below(misses.length)]!.map((value) => share * value),
      );
      patches.extract(view, fit);
      this.movers.forEach(({ learner }, patch) => learner.feed(sample, patches.of(patch)));
      return stepTo(label, fit);
    });
  }
}
