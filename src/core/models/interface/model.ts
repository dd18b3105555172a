import type { z } from 'zod';
import type { Detector } from '../../detection/detector.ts';
import type { PoseClass } from '../../head-geometry/angles.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { ModelCard } from '../../records/model-card.ts';
import type { Shape } from '../../shapes/shape.ts';
import type { Adaptation } from './adaptation.ts';
import type { FaceFitter, ViewFitter, ViewModel } from './fitter.ts';
import type { Inspector, ShownAppearance } from './inspection.ts';
import type { Training } from './training.ts';

/** Plain data, which a model file holds and threads pass around. Only the model's kind knows its other fields. */
export interface Model {
  card: ModelCard;
}

/**
 * One kind of model and what it can do. Every kind can be stored and fitted. The optional members are its capabilities:
 * callers ask the registry for those, and never ask which kind a model is.
 */
export interface ModelKind<M extends Model = Model> {
  /** The `kind` of its models' cards. It is stored, so it must never change. */
  name: string;
  /** The subject of a sentence in messages, such as "An appearance model". */
  title: string;
  /** The method's abbreviation in lower case, which labels its runs in comparisons. */
  method: string;
  /** The names of the models of this kind that come with Lineament. */
  bundled?: readonly string[];
  /** What a model file holds for this kind. Any change to it needs a new version of the file format. */
  schema: z.ZodType<M>;
  /** `repeats` is J, and defaults to the model's own. */
  createFitter(kernels: Kernels, detector: Detector, model: M, repeats?: number): FaceFitter;
  /** The model that it gives is of this kind, unless its card names another. */
  train?: Training<Model>;
  confidence?: Confidence<M>;
  adapt?: Adaptation<M>;
  refine?: Refinement<M>;
  inspect?: { createInspector(kernels: Kernels, detector: Detector, model: M): Inspector };
  /** The model's fits have a head pose, and it sorts their shapes into the classes of yaw. */
  pose?: { classify(model: M, shape: Shape): PoseClass };
  /** The model has modes of shape and texture that can be drawn. */
  appearance?: { show(model: M): ShownAppearance };
}

export type Capability = 'train' | 'confidence' | 'adapt' | 'refine' | 'inspect' | 'pose' | 'appearance';

/** The model estimates the error of any shape, which the audit, `next` and Annotate rely on. */
export interface Confidence<M extends Model> {
  createViewFitter(this: void, kernels: Kernels, detector: Detector, model: M, repeats?: number): ViewFitter;
  /** The views alone, which need no detector. */
  createViews(kernels: Kernels, model: M): readonly ViewModel[];
}

/** The model has an optional last step that makes its fits slower and more accurate. */
export interface Refinement<M extends Model> {
  /** Returns the model with its refiner turned on, wherever it can run. */
  enable(model: M): M;
  /** Why the refiner cannot run, as a sentence, or undefined if it can. */
  refusal(model: M): string | undefined;
  /** Whether turning the refiner on changes the fits, as far as the card tells. */
  isOffered(card: ModelCard): boolean;
}
