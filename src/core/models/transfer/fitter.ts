// Each class here asks the base for its fit, and passes that through the predictor.
import type { WantedFaces } from '../../detection/face-selection.ts';
import type { SearchFocus } from '../../detection/search-focus.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Landmarks } from '../../records/frame.ts';
import { scaleOf, type Affine } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { converterTo, schemeById } from '../../shapes/schemes.ts';
import { presentPoints, type Box, type Shape } from '../../shapes/shape.ts';
import { ShapeCovariance } from '../../shapes/shape-covariance.ts';
import {
  bothWays,
  type FaceFitter,
  type FitDescriptor,
  type FittedFace,
  type ShapeQuality,
  type ViewFit,
  type ViewFitter,
  type ViewModel,
} from '../interface/fitter.ts';
import type { TransferPersonal } from './model.ts';
import type { TransferPredictor } from './predictor.ts';

type BaseFit = Pick<FittedFace, 'shape' | 'hidden' | 'pointConfidence' | 'whole'>;

/** The base's fit in the model's own points. Its confidence stays the base's. */
function transferred<Fit extends BaseFit>(predictor: TransferPredictor, image: WarpedImage, fit: Fit): Fit {
  const { basePoints } = predictor;
  const { hidden, pointConfidence } = fit;
  return {
    ...fit,
    whole: fit.whole ?? { scheme: predictor.model.base.card.scheme, points: fit.shape },
    shape: predictor.predict(image, fit.shape).shape,
    hidden: hidden && basePoints.flatMap((basePoint, point) => (hidden.includes(basePoint) ? point : [])),
    pointConfidence: pointConfidence && Float32Array.from(basePoints, (point) => pointConfidence[point]!),
  };
}

/** A label that the base can start from, although it may share no point with the model's scheme. */
function baseLabel(predictor: TransferPredictor, label: Landmarks): Landmarks {
  const { card, base, regression } = predictor.model;
  const convert = converterTo(schemeById(card.scheme));
  const size = (shape: Shape): number => scaleOf(fitSimilarity(regression.mean, shape));
  // With its sides swapped, a label gives a pose that is far too small.
  const [own] = bothWays(label)
    .flatMap((shape) => convert(shape, label.scheme) ?? [])
    .filter((shape) => size(shape) > 0)
    .sort((a, b) => size(b) - size(a));
  return own ? { scheme: base.card.scheme, points: predictor.roughBase(own) } : label;
}

export class TransferView implements ViewModel {
  readonly from: number;
  readonly to: number;
  readonly side: number;
  readonly parameterSet: number;
  readonly scheme: Scheme;
  readonly meanShape: Shape<'canonical'>;
  private readonly predictor: TransferPredictor;
  private readonly base: ViewModel;
  private readonly errors: ShapeCovariance;

  constructor(predictor: TransferPredictor, base: ViewModel) {
    const { card, regression, errors } = predictor.model;
    ({ from: this.from, to: this.to, side: this.side, parameterSet: this.parameterSet } = base);
    this.scheme = schemeById(card.scheme);
    this.meanShape = regression.mean;
    this.predictor = predictor;
    this.base = base;
    this.errors = new ShapeCovariance(regression.mean, errors);
  }

  /** The base shape that stands for one of the model's own: the base's fit, moved as far as `shape` is from the model's. */
  inBase(image: WarpedImage, shape: Shape): Shape {
    const { predictor } = this;
    const fit = this.base.fitAtLabel(
      image,
      baseLabel(predictor, { scheme: this.scheme.id, points: shape }),
    ).shape;
    return predictor.movedBase(fit, predictor.predict(image, fit).shape, shape);
  }

  assess(image: WarpedImage, shape: Shape): ShapeQuality {
    const { confidence, error, pointConfidence } = this.base.assess(image, this.inBase(image, shape));
    const own = Float32Array.from(this.predictor.basePoints, (point) => pointConfidence[point]!);
    return { confidence, error, pointConfidence: own };
  }

  fitAtLabel(image: WarpedImage, label: Landmarks): ViewFit {
    return transferred(this.predictor, image, this.base.fitAtLabel(image, baseLabel(this.predictor, label)));
  }

  fitPinned(image: WarpedImage, shape: Shape, pinned: Shape): Shape | undefined {
    const { predictor, base } = this;
    const rough = predictor.roughBase(shape);
    const basePins = rough.map(() => NaN);
    const free = base.fitPinned(image, rough, basePins);
    if (!free) return undefined;
    let fit = predictor.predict(image, free);
    const moved = predictor.movedBase(free, fit.shape, pinned);
    for (const point of presentPoints(pinned)) {
      const at = 2 * predictor.basePoints[point]!;
      basePins.set(moved.subarray(at, at + 2), at);
    }
    if (presentPoints(pinned).length > 0)
      fit = predictor.predict(image, base.fitPinned(image, free, basePins) ?? free);
    return this.errors.conditionOn(fit.shape, pinned, fit.frame);
  }

  fitRepeats(image: WarpedImage, start: Affine, repeats: readonly number[]): Shape[] {
    return this.base.fitRepeats(image, start, repeats).map((fit) => this.predictor.predict(image, fit).shape);
  }

  describe(image: WarpedImage, shape: Shape): FitDescriptor {
    return this.base.describe(image, this.inBase(image, shape));
  }

  errorCovariance(faces: readonly FitDescriptor[]): number[][] {
    return this.base.errorCovariance(faces);
  }

  personalise({ base, offsets }: TransferPersonal): void {
    this.base.personalise(base);
    this.predictor.offsets = offsets;
  }
}

export class TransferFitter<Face extends FittedFace> implements FaceFitter<Face> {
  protected readonly predictor: TransferPredictor;
  private readonly base: FaceFitter<Face>;

  constructor(predictor: TransferPredictor, base: FaceFitter<Face>) {
    this.predictor = predictor;
    this.base = base;
  }

  find(image: WarpedImage, wanted: WantedFaces, focus?: SearchFocus): Face[] {
    return this.base.find(image, wanted, focus).map((face) => transferred(this.predictor, image, face));
  }

  inBoxes(image: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): Face[] {
    return this.base.inBoxes(image, boxes, wanted).map((face) => transferred(this.predictor, image, face));
  }

  follow(image: WarpedImage, previous: FittedFace): Face {
    const { whole } = previous;
    const isBaseFit = whole?.scheme === this.predictor.model.base.card.scheme;
    const shape = isBaseFit ? whole.points : this.predictor.roughBase(previous.shape);
    return transferred(this.predictor, image, this.base.follow(image, { ...previous, shape }));
  }
}

export class TransferViewFitter extends TransferFitter<FittedFace & ViewFit> implements ViewFitter {
  readonly views: readonly TransferView[];
  private readonly viewFitter: ViewFitter;

  constructor(predictor: TransferPredictor, base: ViewFitter) {
    super(predictor, base);
    this.viewFitter = base;
    this.views = base.views.map((view) => new TransferView(predictor, view));
  }

  atLabel(image: WarpedImage, label: Landmarks): ViewFit {
    return transferred(
      this.predictor,
      image,
      this.viewFitter.atLabel(image, baseLabel(this.predictor, label)),
    );
  }
}
