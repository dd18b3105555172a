import type { WarpedImage } from '../../features/face-features.ts';
import { Mirroring } from '../../features/mirroring.ts';
import { median } from '../../linalg/median.ts';
import { mean } from '../../numbers.ts';
import { Random } from '../../random.ts';
import type { ModelCard } from '../../records/model-card.ts';
import { compose, invert, similarity, transformShape } from '../../shapes/affine.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { converterTo, schemeById } from '../../shapes/schemes.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  distance,
  pointAt,
  presentPoints,
  type Box,
  type Shape,
} from '../../shapes/shape.ts';
import { facesIn, type FaceFitter, type FittedFace } from './fitter.ts';

const ENSEMBLE_SIZE = 8;
/** The standard deviations of each start: its position in face sizes, the logarithm of its size, and its roll. */
const JITTER = { shift: 0.03, zoom: 0.04, turn: 0.04 };
const MIN_CONFIDENCE = 0.8;
/** The fits' mean distance from their mean, in face sizes. Sound fits stay under half of it. */
const MAX_DISAGREEMENT = 0.015;

export type PseudoLabel = { label: Shape } | { refusal: string };

/**
 * Labels faces for a student model with the mean of several of a teacher's fits, from jittered starts and in the
 * mirror. The teacher is never updated, so the student cannot drift.
 */
export class PseudoLabeller {
  private readonly fitter: FaceFitter;
  private readonly scheme: Scheme;
  /** A personal model does not know its person's mirror image. */
  private readonly mirrors: boolean;
  private readonly toStudentScheme: ReturnType<typeof converterTo>;

  /** `fitter` is the teacher's, with its refiner turned on. */
  constructor(fitter: FaceFitter, teacher: ModelCard, student = teacher) {
    this.fitter = fitter;
    this.scheme = schemeById(teacher.scheme);
    this.mirrors = teacher.adaptations.length === 0;
    this.toStudentScheme = converterTo(schemeById(student.scheme));
  }

  /** Labels the largest face. With no `boxes`, the detector looks for it. */
  label(image: WarpedImage, boxes: readonly Box[]): PseudoLabel {
    const [face] = facesIn(this.fitter, image, boxes, 'largest');
    return face ? this.labelNear(image, face.shape) : { refusal: 'No face was found.' };
  }

  /** `shape` is in the teacher's scheme. */
  labelNear(image: WarpedImage, shape: Shape): PseudoLabel {
    const fits = this.ensembleFits(image, shape);
    const confidence = median(fits.map((fit) => fit.confidence));
    if (!(confidence >= MIN_CONFIDENCE)) return { refusal: 'The teacher doubts its fit.' };
    const label = shape.map((_, i) => mean(fits.map((fit) => fit.shape[i]!)));
    const points = presentPoints(label);
    const gaps = fits.flatMap((fit) =>
      points.map((point) => distance(pointAt(fit.shape, point), pointAt(label, point))),
    );
    const disagreement = mean(gaps) / boxSize(boundingBox(label));
    if (!(disagreement <= MAX_DISAGREEMENT))
      return { refusal: 'Fits from other starts, and in the mirror, disagree.' };
    return { label: this.toStudentScheme(label, this.scheme.id)! };
  }

  private ensembleFits(image: WarpedImage, shape: Shape): FittedFace[] {
    const random = new Random(1);
    const box = boundingBox(shape);
    const around = similarity(boxSize(box), 0, boxCentre(box));
    return Array.from({ length: ENSEMBLE_SIZE }, (_, index) => {
      const mirroring = new Mirroring(this.scheme, this.mirrors && index % 2 === 1);
      const [x, y] = [JITTER.shift * random.normal(), JITTER.shift * random.normal()];
      const jitter = similarity(Math.exp(JITTER.zoom * random.normal()), JITTER.turn * random.normal(), {
        x,
        y,
      });
      const start = mirroring.shape(transformShape(compose(around, compose(jitter, invert(around))), shape));
      const previous = { shape: start, box: boundingBox(start), confidence: 1 };
      const fit = this.fitter.follow(mirroring.picture(image), previous);
      return { ...fit, shape: mirroring.shape(fit.shape) };
    });
  }
}
