import type { WarpedImage } from '../../../features/face-features.ts';
import { Mirroring } from '../../../features/mirroring.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { mean } from '../../../numbers.ts';
import type { Landmarks } from '../../../records/frame.ts';
import { IDENTITY, scaleOf, type Affine } from '../../../shapes/affine.ts';
import { frameInBox } from '../../../shapes/placement.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Scheme } from '../../../shapes/scheme.ts';
import { pointMapping, schemeById } from '../../../shapes/schemes.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  presentPoints,
  selectPoints,
  type Shape,
} from '../../../shapes/shape.ts';
import { ShapeCovariance } from '../../../shapes/shape-covariance.ts';
import { bothWays, type ShapeQuality, type ViewFit, type ViewModel } from '../../interface/fitter.ts';
import { isSide, type SidedYawRange, type YawRange } from '../../interface/yaw-range.ts';
import { fitFromLastPose, fitWithRestarts } from './initialisation.ts';
import type { PersonalParameters, SdmModel } from './model.ts';
import { SdmPredictor, type ScoredFit } from './predictor.ts';
import { describeFace } from './residual-gaussian-process.ts';
import {
  covarianceOf,
  residualKernelOf,
  type FaceDescriptor,
  type ResidualKernel,
} from './residual-kernel.ts';

/** One SDM and the yaws that it serves. A side view is trained on heads that face left, and mirrors the others. */
export interface RangedSdm extends YawRange {
  model: SdmModel;
}

/** Fewer shared points than this do not give a pose. */
const POSE_POINTS = 4;
/** The variances to expect of fit errors that no label has shown yet. */
const EXPECTED_VARIANCES = [0.3, 0.8, 0.8, 0.3] as const;

/** Loads each SDM once, and gives a side view's SDM a view for each side. */
export function loadViews(kernels: Kernels, sdms: readonly RangedSdm[]): SdmView[] {
  const views: SdmView[] = [];
  sdms.forEach(({ from, to, model }, parameterSet) => {
    const predictor = new SdmPredictor(kernels, model);
    for (const side of isSide({ from, to }) ? [1, -1] : [0])
      views.push(new SdmView(kernels, predictor, { from, to, side }, parameterSet, views.length));
  });
  return views;
}

/** An SDM, applied to the image or to its mirror image. */
export class SdmView implements ViewModel {
  readonly from: number;
  readonly to: number;
  readonly side: number;
  readonly parameterSet: number;
  readonly predictor: SdmPredictor;
  readonly scheme: Scheme;
  readonly mirroring: Mirroring;
  readonly meanShape: Shape<'canonical'>;
  private readonly kernels: Kernels;
  private readonly index: number;
  /** The covariance of the error that each stage leaves, from the steps that the next one took in training. */
  private stageErrors: ShapeCovariance[] | undefined;
  private kernel: ResidualKernel | undefined;

  constructor(
    kernels: Kernels,
    predictor: SdmPredictor,
    range: SidedYawRange,
    parameterSet: number,
    index: number,
  ) {
    ({ from: this.from, to: this.to, side: this.side } = range);
    this.kernels = kernels;
    this.predictor = predictor;
    this.parameterSet = parameterSet;
    this.index = index;
    this.scheme = schemeById(predictor.model.card.scheme);
    this.mirroring = new Mirroring(this.scheme, range.side < 0);
    this.meanShape = this.mirroring.shape(predictor.model.meanShape);
  }

  /** Takes one of its predictor's fits back to the picture's own coordinates. */
  inPicture({ shape, start, confidence, error, pointConfidence, hidden }: ScoredFit): ViewFit {
    const { mirroring, index } = this;
    const mirrored = { shape: mirroring.shape(shape), pointConfidence: mirroring.values(pointConfidence) };
    return { ...mirrored, start, confidence, error, hidden, viewIndex: index };
  }

  /** Fits from the pose of a shape that lies near the face. */
  fitNear(image: WarpedImage, shape: Shape, repeats = this.predictor.model.card.repeats): ViewFit {
    const { predictor, mirroring } = this;
    const start = fitSimilarity(predictor.model.meanShape, mirroring.shape(shape));
    return this.inPicture(fitFromLastPose(predictor, mirroring.picture(image), start, repeats));
  }

  assess(image: WarpedImage, shape: Shape): ShapeQuality {
    const { predictor, mirroring } = this;
    const { confidence, error, pointConfidence } = predictor.assess(
      mirroring.picture(image),
      mirroring.shape(shape),
    );
    return { confidence, error, pointConfidence: mirroring.values(pointConfidence) };
  }

  fitAtLabel(image: WarpedImage, label: Landmarks): ViewFit {
    const { predictor, mirroring } = this;
    const start = this.startAt(label);
    return this.inPicture(
      fitWithRestarts(predictor, mirroring.picture(image), start, predictor.model.card.repeats),
    );
  }

  fitPinned(image: WarpedImage, shape: Shape, pinned: Shape): Shape | undefined {
    const { predictor, mirroring } = this;
    const { meanShape, stages, card } = predictor.model;
    const start = fitSimilarity(meanShape, mirroring.shape(shape));
    if (!(Math.hypot(start.xx, start.yx) > 1e-3)) return undefined;
    const errors = (this.stageErrors ??= stages.map(
      (stage, k) => new ShapeCovariance(meanShape, (stages[k + 1] ?? stage).steps),
    ));
    const targets = mirroring.shape(pinned);
    const run = (frame: Affine): Shape =>
      predictor.fit(mirroring.picture(image), frame, card.repeats, (stage, fit) =>
        fit.shape.set(errors[stage]!.conditionOn(fit.shape, targets, fit.frame)),
      ).shape;
    // The stages expect to start near the face's pose, which a poor shape may not give on the first run.
    return mirroring.shape(run(fitSimilarity(meanShape, run(start))));
  }

  fitRepeats(image: WarpedImage, start: Affine, repeats: readonly number[]): Shape[] {
    const { predictor, mirroring } = this;
    const shapes: Shape[] = [];
    let done = 0;
    predictor.fit(mirroring.picture(image), start, repeats.at(-1)!, (stage, { shape }) => {
      if (stage === predictor.stages.length - 1 && repeats.includes(++done))
        shapes.push(mirroring.shape(shape.slice()));
    });
    return shapes;
  }

  describe(image: WarpedImage, shape: Shape): FaceDescriptor {
    const { predictor, mirroring } = this;
    const fit = { shape: mirroring.shape(shape), frame: IDENTITY };
    const features = predictor.stages.at(-1)!.extractor.extract(mirroring.picture(image), fit);
    return describeFace(fit.shape, features.slice(), predictor.model.meanShape);
  }

  errorCovariance(faces: readonly FaceDescriptor[]): number[][] {
    const kernel = (this.kernel ??= residualKernelOf(this.kernels, this.predictor.model));
    kernel.setExemplars(faces);
    return faces.map((face) => {
      const regions = kernel.evaluate(face);
      return faces.map((_, other) =>
        mean(regions.map((region) => covarianceOf(region, other, EXPECTED_VARIANCES))),
      );
    });
  }

  personalise(personal: PersonalParameters): void {
    this.predictor.personalise(personal);
  }

  private startAt(label: Landmarks): Affine {
    const { meanShape, placements } = this.predictor.model;
    const mapping = pointMapping(schemeById(label.scheme), this.scheme) ?? [];
    // With its sides swapped, a label gives a pose that is far too small, and perhaps upside down.
    const [pose] = bothWays(label)
      .map((shape) => selectPoints(shape, mapping))
      .filter((shared) => presentPoints(shared).length >= POSE_POINTS)
      .map((shared) => fitSimilarity(meanShape, this.mirroring.shape(shared)))
      .filter((one) => scaleOf(one) > 0)
      .sort((a, b) => scaleOf(b) - scaleOf(a));
    if (pose) return pose;
    const box = boundingBox(label.points);
    const side = Math.max(box.width, boxSize(box), 1);
    const { x, y } = boxCentre(box);
    const square = { x: x - side / 2, y: y - side / 2, width: side, height: side };
    return frameInBox(placements.supplied, this.mirroring.box(square));
  }
}
