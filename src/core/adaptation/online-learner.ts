import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from '../sdm/cascade.ts';
import { likenessOf, type Likeness } from '../sdm/likeness.ts';
import { transformShape, type Affine } from '../shapes/affine.ts';
import { personalOf } from './personal.ts';
import { missOf, remember, type Miss } from './remember.ts';
import { Teacher } from './teacher.ts';

/** The oldest give way, so that an endless video costs the same for every frame. */
const KEPT_FACES = 24;
/** Frames between two lessons. Nearer ones teach nothing new, and a lesson costs ten fits. */
const LESSON_PERIOD = 4;

/** `auto` while tracking: the model remembers how its teacher corrected the last faces. R never changes. */
export class OnlineLearner {
  private readonly cascade: Cascade;
  /** The model as it was given, which every miss is measured from. */
  private readonly given: Cascade;
  private readonly teacher: Teacher;
  private readonly likeness: Likeness;
  private misses: Miss[] = [];
  private frames = 0;

  constructor(kernels: Kernels, detector: Detector, cascade: Cascade) {
    const { model } = cascade;
    this.cascade = cascade;
    this.given = new Cascade(kernels, model);
    this.teacher = new Teacher(kernels, detector, model);
    this.likeness = likenessOf(kernels, model);
  }

  reset(): void {
    this.misses = [];
    this.frames = 0;
    this.cascade.personalise(personalOf(this.cascade.model));
  }

  learn(view: View, start: Affine): void {
    if (this.frames++ % LESSON_PERIOD !== 0) return;
    const { model } = this.cascade;
    const advice = this.teacher.adviseNear(view, transformShape(start, model.meanShape));
    if ('refusal' in advice) return;
    this.misses = [...this.misses, missOf(this.given, view, start, advice.label)].slice(-KEPT_FACES);
    const memory = [...(model.memory ?? []), ...remember(this.likeness, this.misses)];
    this.cascade.personalise({ ...personalOf(model), memory });
  }
}
