import { unwarped, type WarpedImage } from '../../../features/face-features.ts';
import { mirrorImage } from '../../../features/mirroring.ts';
import { poseOfShape } from '../../../head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { ModelCard } from '../../../records/model-card.ts';
import { transformShape } from '../../../shapes/affine.ts';
import { mirrored } from '../../../shapes/mean-shape.ts';
import type { Scheme } from '../../../shapes/scheme.ts';
import { schemeById } from '../../../shapes/schemes.ts';
import { boundingBox, type Shape } from '../../../shapes/shape.ts';
import type { Personaliser } from '../../interface/adaptation.ts';
import {
  isSide,
  isUntrained,
  untrainedMessage,
  YAW_UNCERTAINTY,
  yawOutside,
} from '../../interface/yaw-range.ts';
import { personalOf, type PersonalParameters } from '../fit/model.ts';
import type { RangedSdm } from '../fit/sdm-view.ts';
import { SdmPersonaliser, type PersonalSample } from './personaliser.ts';
import { hasUnmovedMean } from './unmoved-mean.ts';

/** What one labelled face gives each SDM. */
type ViewSamples = (PersonalSample | undefined)[];

/** Personalises each SDM on the faces that it serves. One side of the head teaches the other, since they share an SDM. */
export class ViewPersonaliser implements Personaliser<ViewSamples> {
  private readonly kernels: Kernels;
  private readonly card: ModelCard;
  private readonly sdms: readonly RangedSdm[];
  private readonly scheme: Scheme;
  private readonly pyramid: Pyramid;
  private readonly personalisers: SdmPersonaliser[] = [];
  /** A new label seldom concerns more than one view, so the others keep their last result. */
  private readonly learnt: { samples: PersonalSample[]; personal: PersonalParameters }[] = [];

  constructor(kernels: Kernels, card: ModelCard, sdms: readonly RangedSdm[]) {
    this.kernels = kernels;
    this.card = card;
    this.sdms = sdms;
    this.scheme = schemeById(card.scheme);
    this.pyramid = new Pyramid(kernels);
  }

  refusal(label: Shape): string | undefined {
    if (hasUnmovedMean(label, this.sdms[0]!.model.meanShape))
      return 'Many of its points are still the mean shape’s. Refit the face, or place them.';
    // Learning a pose that it has never seen would harm the model on the poses that it knows.
    const yaw = poseOfShape(label, this.scheme)?.yaw ?? 0;
    return isUntrained(this.card, yaw) ? untrainedMessage(this.card, yaw) : undefined;
  }

  prepare(image: WarpedImage, label: Shape): ViewSamples | undefined {
    // A label whose yaw is unknown suits only an SDM that serves every yaw.
    const yaw = poseOfShape(label, this.scheme)?.yaw ?? NaN;
    const samples = this.sdms.map((range, index) => {
      if (!(range.to === Infinity || yawOutside(range, yaw) <= YAW_UNCERTAINTY)) return undefined;
      const face = isSide(range) && yaw < 0 ? this.facingLeft(image, label) : { image, label };
      return this.personaliser(index).prepare(face.image, face.label);
    });
    return samples.some(Boolean) ? samples : undefined;
  }

  learn(all: readonly ViewSamples[]): PersonalParameters[] {
    return this.sdms.map(({ model }, index) => {
      const samples = all.flatMap((face) => face[index] ?? []);
      if (samples.length === 0) return personalOf(model);
      const last = this.learnt[index];
      if (last?.samples.length !== samples.length || samples.some((sample, i) => sample !== last.samples[i]))
        this.learnt[index] = { samples, personal: this.personaliser(index).learn(samples) };
      return this.learnt[index]!.personal;
    });
  }

  private personaliser(index: number): SdmPersonaliser {
    return (this.personalisers[index] ??= new SdmPersonaliser(this.kernels, this.sdms[index]!.model));
  }

  private facingLeft({ pyramid }: WarpedImage, label: Shape): { image: WarpedImage; label: Shape } {
    const { x, y, width, height } = boundingBox(label);
    const margin = Math.max(width, height);
    const around = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
    const crop = pyramid.crop(around, 1);
    const { image, fromImage } = mirrorImage(crop.image);
    const own = mirrored(transformShape(crop.fromImage, label), this.scheme.mirror!);
    return { image: unwarped(this.pyramid.load(image)), label: transformShape(fromImage, own) };
  }
}
