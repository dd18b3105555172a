import { mapSdms, withPersonal, type PersonalParameters } from '../sdm/adapt/personal.ts';
import { Personaliser, type PersonalSample } from '../sdm/adapt/personaliser.ts';
import { unwarped, type WarpedImage } from '../../features/face-features.ts';
import { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import { transformShape } from '../../shapes/affine.ts';
import { mirrored } from '../../shapes/mean-shape.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { boundingBox, type Shape } from '../../shapes/shape.ts';
import { mirrorImage } from '../../features/mirroring.ts';
import { YAW_UNCERTAINTY } from '../interface/yaw-range.ts';
import { gapTo, isSide, type MultiviewModel } from './model.ts';

/** What one labelled face teaches each view. */
export type ViewsStudy = (PersonalSample | undefined)[];

/** For each view, what adaptation added to it. */
export type ViewsPersonal = (PersonalParameters | undefined)[];

/** Personalises each view on the faces that it serves. One side teaches the other, since they share a model. */
export class MultiviewPersonaliser {
  private readonly kernels: Kernels;
  private readonly model: MultiviewModel;
  private readonly scheme: Scheme;
  private readonly pyramid: Pyramid;
  private readonly personalisers: Personaliser[] = [];
  /** A new lesson seldom concerns more than one view, and the others need not learn again. */
  private readonly learnt: { studies: PersonalSample[]; personal: PersonalParameters }[] = [];

  constructor(kernels: Kernels, model: MultiviewModel) {
    this.kernels = kernels;
    this.model = model;
    this.scheme = schemeById(model.card.scheme);
    this.pyramid = new Pyramid(kernels);
  }

  /** There is no study of a label whose pose cannot be told, or is one that no view serves. */
  prepare(view: WarpedImage, label: Shape): ViewsStudy | undefined {
    const yaw = poseOfShape(label, this.scheme)?.yaw;
    if (yaw === undefined) return undefined;
    const studies = this.model.views.map((range, index) => {
      if (gapTo(range, yaw) > YAW_UNCERTAINTY) return undefined;
      const seen = isSide(range) && yaw < 0 ? this.facingLeft(view, label) : { view, label };
      return this.personaliser(index).prepare(seen.view, seen.label);
    });
    return studies.some(Boolean) ? studies : undefined;
  }

  learn(all: readonly ViewsStudy[]): ViewsPersonal {
    return this.model.views.map((_, index) => {
      const studies = all.flatMap((study) => study[index] ?? []);
      if (studies.length === 0) return undefined;
      const last = this.learnt[index];
      if (last?.studies.length !== studies.length || studies.some((study, i) => study !== last.studies[i]))
        this.learnt[index] = { studies, personal: this.personaliser(index).learn(studies) };
      return this.learnt[index]!.personal;
    });
  }

  private personaliser(index: number): Personaliser {
    return (this.personalisers[index] ??= new Personaliser(this.kernels, this.model.views[index]!.model));
  }

  private facingLeft({ pyramid }: WarpedImage, label: Shape): { view: WarpedImage; label: Shape } {
    const { x, y, width, height } = boundingBox(label);
    const margin = Math.max(width, height);
    const around = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
    const cut = pyramid.crop(around, 1);
    const { image, fromImage } = mirrorImage(cut.image);
    const own = mirrored(transformShape(cut.fromImage, label), this.scheme.mirror!);
    return { view: unwarped(this.pyramid.load(image)), label: transformShape(fromImage, own) };
  }
}

/** A view that nothing was learnt for stays as it is. */
export function withViewsPersonal(model: MultiviewModel, personal: ViewsPersonal): MultiviewModel {
  return mapSdms(model, (sdm, index) => (personal[index] ? withPersonal(sdm, personal[index]) : sdm));
}
