import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { transformShape } from '../../../shapes/affine.ts';
import type { OnlineAdapter, OpiumSettings } from '../../interface/adaptation.ts';
import { personaliseViews, type FittedFace, type ViewFit, type ViewFitter } from '../../interface/fitter.ts';
import type { PseudoLabeller } from '../../interface/pseudo-labeller.ts';
import { personalOf, type PersonalParameters } from '../fit/model.ts';
import { SdmPredictor } from '../fit/predictor.ts';
import { residualKernelOf, type ResidualKernel } from '../fit/residual-kernel.ts';
import type { SdmView } from '../fit/sdm-view.ts';
import { Opium } from './opium.ts';
import { regressResiduals, residualOf, type FitResidual } from './residual-regression.ts';

/** Only the newest faces of each view are kept, so that every frame of an endless video costs the same. */
const KEPT_FACES = 24;
/** Frames between two updates. Closer frames add nothing new, and an update costs ten fits. */
const UPDATE_PERIOD = 4;

function predictorsOf({ views }: ViewFitter<SdmView>): SdmPredictor[] {
  return [...new Set(views.map(({ predictor }) => predictor))];
}

/** `auto` while tracking: each SDM regresses the residuals between its recent fits and their pseudo-labels. */
export class AutoAdapter implements OnlineAdapter {
  readonly fitter: ViewFitter<SdmView>;
  private readonly labeller: PseudoLabeller;
  private readonly sdms: {
    /** The SDM as it was given, which every residual is measured from. */
    given: SdmPredictor;
    kernel: ResidualKernel;
    residuals: FitResidual[];
    personal: PersonalParameters;
  }[];
  private frames = 0;

  constructor(kernels: Kernels, fitter: ViewFitter<SdmView>, labeller: PseudoLabeller) {
    this.fitter = fitter;
    this.labeller = labeller;
    this.sdms = predictorsOf(fitter).map(({ model }) => ({
      given: new SdmPredictor(kernels, model),
      kernel: residualKernelOf(kernels, model),
      residuals: [],
      personal: personalOf(model),
    }));
  }

  personal(): PersonalParameters[] {
    return this.sdms.map(({ personal }) => personal);
  }

  reset(): void {
    this.frames = 0;
    for (const sdm of this.sdms) Object.assign(sdm, { residuals: [], personal: personalOf(sdm.given.model) });
    personaliseViews(this.fitter, this.personal());
  }

  learn(image: WarpedImage, { start, viewIndex }: FittedFace & ViewFit): void {
    if (this.frames++ % UPDATE_PERIOD !== 0) return;
    const { predictor, mirroring, parameterSet } = this.fitter.views[viewIndex]!;
    const { model } = predictor;
    const found = this.labeller.labelNear(image, mirroring.shape(transformShape(start, model.meanShape)));
    if ('refusal' in found) return;
    const sdm = this.sdms[parameterSet]!;
    const residual = residualOf(sdm.given, mirroring.picture(image), start, mirroring.shape(found.label));
    sdm.residuals = [...sdm.residuals, residual].slice(-KEPT_FACES);
    const exemplars = [...(model.exemplars ?? []), ...regressResiduals(sdm.kernel, sdm.residuals)];
    sdm.personal = { ...personalOf(model), exemplars };
    predictor.personalise(sdm.personal);
  }
}

/** Runs OPIUM separately for each SDM, on the faces that it fitted. */
export class OpiumAdapter implements OnlineAdapter {
  readonly fitter: ViewFitter<SdmView>;
  private readonly opiums: Opium[];
  private readonly repeats: number;

  constructor(kernels: Kernels, fitter: ViewFitter<SdmView>, settings: OpiumSettings, repeats: number) {
    this.fitter = fitter;
    this.opiums = predictorsOf(fitter).map((predictor) => new Opium(kernels, predictor, settings));
    this.repeats = repeats;
  }

  personal(): PersonalParameters[] {
    return predictorsOf(this.fitter).map(({ model }, i) =>
      personalOf({ ...model, stages: this.opiums[i]!.stages }),
    );
  }

  reset(): void {
    for (const opium of this.opiums) opium.reset();
  }

  learn(image: WarpedImage, { start, viewIndex }: FittedFace & ViewFit): void {
    const { mirroring, parameterSet } = this.fitter.views[viewIndex]!;
    this.opiums[parameterSet]!.learn(mirroring.picture(image), start, this.repeats);
  }
}
