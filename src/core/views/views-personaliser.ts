import { mapSdms, withPersonal, type Personal } from '../adaptation/personal.ts';
import { Personaliser, type Study } from '../adaptation/personaliser.ts';
import { plainView, type View } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../pose/shape-angles.ts';
import { transformShape } from '../shapes/affine.ts';
import { mirrored } from '../shapes/mean-shape.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, type Shape } from '../shapes/shape.ts';
import { mirrorImage } from './facing.ts';
import { DOUBT } from './reach.ts';
import { gapTo, isSide, type ViewsModel } from './views-model.ts';

/** What one labelled face teaches each view. */
export type ViewsStudy = (Study | undefined)[];

/** For each view, what adaptation added to it. */
export type ViewsPersonal = (Personal | undefined)[];

/** Personalises each view on the faces that it serves. One side teaches the other, since they share a model. */
export class ViewsPersonaliser {
  private readonly kernels: Kernels;
  private readonly model: ViewsModel;
  private readonly scheme: Scheme;
  private readonly pyramid: Pyramid;
  private readonly personalisers: Personaliser[] = [];
  /** A new lesson seldom concerns more than one view, and the others need not learn again. */
  private readonly learnt: { studies: Study[]; personal: Personal }[] = [];

  constructor(kernels: Kernels, model: ViewsModel) {
    this.kernels = kernels;
    this.model = model;
    this.scheme = schemeById(model.card.scheme);
    this.pyramid = new Pyramid(kernels);
  }

  /** There is no study of a label whose pose cannot be told, or is one that no view serves. */
  study(view: View, label: Shape): ViewsStudy | undefined {
    const yaw = poseOfShape(label, this.scheme)?.yaw;
    if (yaw === undefined) return undefined;
    const studies = this.model.views.map((range, index) => {
      if (gapTo(range, yaw) > DOUBT) return undefined;
      const seen = isSide(range) && yaw < 0 ? this.facingLeft(view, label) : { view, label };
      return this.personaliser(index).study(seen.view, seen.label);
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

  private facingLeft({ pyramid }: View, label: Shape): { view: View; label: Shape } {
    const { x, y, width, height } = boundingBox(label);
    const margin = Math.max(width, height);
    const around = { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
    const cut = pyramid.cut(around, 1);
    const { image, fromImage } = mirrorImage(cut.image);
    const own = mirrored(transformShape(cut.fromImage, label), this.scheme.mirror!);
    return { view: plainView(this.pyramid.load(image)), label: transformShape(fromImage, own) };
  }
}

/** A view that nothing was learnt for stays as it is. */
export function withViewsPersonal(model: ViewsModel, personal: ViewsPersonal): ViewsModel {
  return mapSdms(model, (sdm, index) => (personal[index] ? withPersonal(sdm, personal[index]) : sdm));
}
