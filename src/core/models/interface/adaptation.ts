import type { Detector } from '../../detection/detector.ts';
import { InputError } from '../../errors.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { Shape } from '../../shapes/shape.ts';
import type { FaceFitter, FittedFace } from './fitter.ts';

/** What adaptation added to a model: plain data, with one entry for each of its parameter sets. */
export type Personal = object[];

/** The model can be personalised: from labels or pseudo-labels (`auto`), and by the OPIUM methods. */
export interface Adaptation<M> {
  personalOf(model: M): Personal;
  /** Replaces the model's personal part. Without one, the result is the generic model. */
  withPersonal(model: M, personal?: Personal): M;
  createPersonaliser(kernels: Kernels, model: M): Personaliser;
  createOnlineAdapter(
    kernels: Kernels,
    detector: Detector,
    model: M,
    settings: OnlineSettings,
    repeats?: number,
  ): OnlineAdapter;
}

/** Learns one person from labelled faces. To withdraw a label, learn again without its sample. */
export interface Personaliser<Sample = object> {
  /** Why a label in the model's scheme would harm the model, if it would. */
  refusal(label: Shape): string | undefined;
  /** Extracts what `learn` needs of one face. Undefined if the label has too few points. */
  prepare(image: WarpedImage, label: Shape): Sample | undefined;
  /** The result includes whatever the model had learnt before. */
  learn(samples: readonly Sample[]): Personal;
}

/** Checks a label, and then prepares it. */
export function sampleOrRefusal(
  personaliser: Personaliser,
  image: WarpedImage,
  label: Shape,
): { sample: object } | { refusal: string } {
  const refusal = personaliser.refusal(label);
  const sample = refusal ? undefined : personaliser.prepare(image, label);
  return sample ? { sample } : { refusal: refusal ?? 'Too few of its points are placed.' };
}

/** Adapts a fitter, without labels, to the faces that it fits. */
export interface OnlineAdapter {
  readonly fitter: FaceFitter;
  /** What has been learnt so far, together with what the model already held. */
  personal(): Personal;
  /** Updates the view that fitted `face`. */
  learn(image: WarpedImage, face: FittedFace): void;
  /** Goes back to the model as it was given. */
  reset(): void;
}

export interface OpiumSettings {
  method: 'opium-light' | 'opium' | 'opium-dynamic';
  /** Counted from 1. */
  stages?: number[];
  c: number;
  alpha: number;
}

export interface OnlineSettings extends Omit<OpiumSettings, 'method'> {
  method: OpiumSettings['method'] | 'auto';
  /** A tracker goes back to the given model after this many frames, and with each new subject. */
  resetPeriod?: number;
}

/** OPIUM's updates drift, so by default it is reset this often. `auto` is not. */
export const OPIUM_RESET_PERIOD = 16;

/**
 * The stages to change, from 0. The last is never among them: its residual is zero by definition. The default is
 * one stage, as in the thesis; several would each learn the same steps, overshoot together and soon diverge.
 */
export function adaptedStages(count: number, chosen: readonly number[] | undefined): number[] {
  const stages = chosen ?? [count - 1];
  const beyond = stages.find((stage) => stage > count);
  if (beyond) throw new InputError(`The model has ${count} stages, so stage ${beyond} cannot be adapted.`);
  const moving = [...new Set(stages)].filter((stage) => stage >= 1 && stage < count);
  if (moving.length === 0)
    throw new InputError('OPIUM cannot change the last stage alone: choose an earlier one too.');
  return moving.map((stage) => stage - 1);
}
