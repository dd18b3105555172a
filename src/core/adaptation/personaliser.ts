import type { View } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from '../sdm/cascade.ts';
import type { Model } from '../sdm/model.ts';
import type { Shape } from '../shapes/shape.ts';
import { exampleOf, learnFromLabels, type Example } from './labelled-update.ts';
import type { Personal } from './personal.ts';

/** What one labelled face teaches. Plain data, which does not depend on the other faces. */
export type Study = Example;

/** Learns a person from labelled faces. To take a lesson back, learn again without its study. */
export class Personaliser {
  private readonly kernels: Kernels;
  private readonly cascade: Cascade;
  private readonly pyramid: Pyramid;

  constructor(kernels: Kernels, model: Model) {
    this.kernels = kernels;
    this.cascade = new Cascade(kernels, model);
    this.pyramid = new Pyramid(kernels);
  }

  /** `label` is in the model's scheme, and may miss points. With too few of them there is no study. */
  study(view: View, label: Shape): Study | undefined {
    return exampleOf(this.cascade, view.pyramid, label);
  }

  learn(examples: readonly Study[]): Personal {
    const { kernels, cascade, pyramid } = this;
    return {
      stages: cascade.stages.map((_, stage) =>
        learnFromLabels(kernels, cascade, pyramid, { stage, examples, seed: 1 }),
      ),
    };
  }
}
