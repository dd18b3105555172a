import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { median } from '../linalg/median.ts';
import type { AnyModel } from '../models/any-model.ts';
import { createFitter } from '../models/create-fitter.ts';
import { mean } from '../numbers.ts';
import { Random } from '../random.ts';
import { compose, invert, similarity, transformShape } from '../shapes/affine.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { converterTo, schemeById } from '../shapes/schemes.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  distance,
  pointAt,
  presentPoints,
  type Box,
  type Shape,
} from '../shapes/shape.ts';
import { facesIn, type FaceFitter, type FittedFace } from '../tracking/fitter.ts';
import { randomSimilarity } from '../training/samples.ts';
import { Facing } from '../views/facing.ts';
import { isPersonal, refined, sdmsOf } from './personal.ts';

const OPINIONS = 8;
/** Of each opinion's start: its position in face sizes, the logarithm of its size, and its roll. */
const JITTER = { shift: 0.03, zoom: 0.04, turn: 0.04 };
const LEAST_CONFIDENCE = 0.8;
/** The opinions' mean distance from their mean, in face sizes. Sound fits stay under half of it. */
const MOST_DISAGREEMENT = 0.015;

export type Advice = { label: Shape } | { refusal: string };

/**
 * Labels faces for a pupil: the mean of several refined fits, from other starts and in the mirror. It never learns
 * itself, so the pupil cannot drift.
 */
export class Teacher {
  private readonly fitter: FaceFitter;
  private readonly scheme: Scheme;
  /** A personal model does not know its person's mirror image. */
  private readonly mirrors: boolean;
  private readonly toPupil: ReturnType<typeof converterTo>;

  constructor(kernels: Kernels, detector: Detector, pupil: AnyModel, model = pupil) {
    this.fitter = createFitter(kernels, detector, refined(model));
    this.scheme = schemeById(model.card.scheme);
    this.mirrors = !sdmsOf(model).some(isPersonal);
    this.toPupil = converterTo(schemeById(pupil.card.scheme));
  }

  /** On the largest face. With no `boxes`, our detector looks for it. */
  advise(view: View, boxes: readonly Box[]): Advice {
    const [face] = facesIn(this.fitter, view, boxes, 'largest');
    return face ? this.adviseNear(view, face.shape) : { refusal: 'No face was found.' };
  }

  /** `shape` is in the teacher's scheme. */
  adviseNear(view: View, shape: Shape): Advice {
    const opinions = this.opinions(view, shape);
    const confidence = median(opinions.map((opinion) => opinion.confidence));
    if (!(confidence >= LEAST_CONFIDENCE)) return { refusal: 'The teacher doubts its fit.' };
    const label = shape.map((_, i) => mean(opinions.map((opinion) => opinion.shape[i]!)));
    const points = presentPoints(label);
    const gaps = opinions.flatMap((opinion) =>
      points.map((point) => distance(pointAt(opinion.shape, point), pointAt(label, point))),
    );
    const disagreement = mean(gaps) / boxSize(boundingBox(label));
    if (!(disagreement <= MOST_DISAGREEMENT))
      return { refusal: 'Fits from other starts, and in the mirror, disagree.' };
    return { label: this.toPupil(label, this.scheme.id)! };
  }

  private opinions(view: View, shape: Shape): FittedFace[] {
    const random = new Random(1);
    const box = boundingBox(shape);
    const around = similarity(boxSize(box), 0, boxCentre(box));
    return Array.from({ length: OPINIONS }, (_, opinion) => {
      const facing = new Facing(this.scheme, this.mirrors && opinion % 2 === 1);
      const jitter = randomSimilarity(random, JITTER.shift, JITTER.zoom, JITTER.turn);
      const start = facing.shape(transformShape(compose(around, compose(jitter, invert(around))), shape));
      const previous = { shape: start, box: boundingBox(start), confidence: 1 };
      const fit = this.fitter.follow(facing.view(view), previous);
      return { ...fit, shape: facing.shape(fit.shape) };
    });
  }
}
