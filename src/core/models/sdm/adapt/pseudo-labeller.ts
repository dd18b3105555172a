import type { Detector } from '../../../detection/detector.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { median } from '../../../linalg/median.ts';
import type { Model } from '../../interface/model.ts';
import { createFitter } from '../../registry.ts';
import { mean } from '../../../numbers.ts';
import { Random } from '../../../random.ts';
import { compose, invert, similarity, transformShape } from '../../../shapes/affine.ts';
import type { Scheme } from '../../../shapes/scheme.ts';
import { converterTo, schemeById } from '../../../shapes/schemes.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  distance,
  pointAt,
  presentPoints,
  type Box,
  type Shape,
} from '../../../shapes/shape.ts';
import { facesIn, type FaceFitter, type FittedFace } from '../../interface/fitter.ts';
import { randomSimilarity } from '../train/samples.ts';
import { Mirroring } from '../../../features/mirroring.ts';
import { isPersonal, refined, sdmsOf } from './personal.ts';

const ENSEMBLE_SIZE = 8;
/** Of each opinion's start: its position in face sizes, the logarithm of its size, and its roll. */
const JITTER = { shift: 0.03, zoom: 0.04, turn: 0.04 };
const MIN_CONFIDENCE = 0.8;
/** The opinions' mean distance from their mean, in face sizes. Sound fits stay under half of it. */
const MAX_DISAGREEMENT = 0.015;

export type PseudoLabel = { label: Shape } | { refusal: string };

/**
 * Labels faces for a pupil: the mean of several refined fits, from other starts and in the mirror. It never learns
 * itself, so the pupil cannot drift.
 */
export class PseudoLabeller {
  private readonly fitter: FaceFitter;
  private readonly scheme: Scheme;
  /** A personal model does not know its person's mirror image. */
  private readonly mirrors: boolean;
  private readonly toStudentScheme: ReturnType<typeof converterTo>;

  constructor(kernels: Kernels, detector: Detector, student: Model, model = student) {
    this.fitter = createFitter(kernels, detector, refined(model));
    this.scheme = schemeById(model.card.scheme);
    this.mirrors = !sdmsOf(model).some(isPersonal);
    this.toStudentScheme = converterTo(schemeById(student.card.scheme));
  }

  /** On the largest face. With no `boxes`, our detector looks for it. */
  label(view: WarpedImage, boxes: readonly Box[]): PseudoLabel {
    const [face] = facesIn(this.fitter, view, boxes, 'largest');
    return face ? this.labelNear(view, face.shape) : { refusal: 'No face was found.' };
  }

  /** `shape` is in the teacher's scheme. */
  labelNear(view: WarpedImage, shape: Shape): PseudoLabel {
    const fits = this.ensembleFits(view, shape);
    const confidence = median(fits.map((opinion) => opinion.confidence));
    if (!(confidence >= MIN_CONFIDENCE)) return { refusal: 'The teacher doubts its fit.' };
    const label = shape.map((_, i) => mean(fits.map((opinion) => opinion.shape[i]!)));
    const points = presentPoints(label);
    const gaps = fits.flatMap((opinion) =>
      points.map((point) => distance(pointAt(opinion.shape, point), pointAt(label, point))),
    );
    const disagreement = mean(gaps) / boxSize(boundingBox(label));
    if (!(disagreement <= MAX_DISAGREEMENT))
      return { refusal: 'Fits from other starts, and in the mirror, disagree.' };
    return { label: this.toStudentScheme(label, this.scheme.id)! };
  }

  private ensembleFits(view: WarpedImage, shape: Shape): FittedFace[] {
    const random = new Random(1);
    const box = boundingBox(shape);
    const around = similarity(boxSize(box), 0, boxCentre(box));
    return Array.from({ length: ENSEMBLE_SIZE }, (_, opinion) => {
      const facing = new Mirroring(this.scheme, this.mirrors && opinion % 2 === 1);
      const jitter = randomSimilarity(random, JITTER.shift, JITTER.zoom, JITTER.turn);
      const start = facing.shape(transformShape(compose(around, compose(jitter, invert(around))), shape));
      const previous = { shape: start, box: boundingBox(start), confidence: 1 };
      const fit = this.fitter.follow(facing.picture(view), previous);
      return { ...fit, shape: facing.shape(fit.shape) };
    });
  }
}
