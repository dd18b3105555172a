import type { Detector } from '../detection/detector.ts';
import { InputError } from '../errors.ts';
import { unwarped, type WarpedImage } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { CANONICAL_LENGTH, normaliserOf, normalisingLength, pointErrors } from '../metrics/face-error.ts';
import { matchByOverlap } from '../metrics/matching.ts';
import type { Face, GreyImage } from '../records/frame.ts';
import { Cascade } from '../models/sdm/fit/cascade.ts';
import type { SdmModel } from '../models/sdm/fit/model.ts';
import { startAt, type Fit } from '../models/sdm/fit/stage.ts';
import { invert, scaleOf, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { converterTo, schemeById } from '../shapes/schemes.ts';
import type { Shape } from '../shapes/shape.ts';
import { startsFromBox } from '../models/sdm/fit/initialisation.ts';
import { FaceFinder } from '../models/sdm/fit/face-finder.ts';
import { boxOfLabel } from '../models/sdm/train/face-crop.ts';
import { canonicalImage, regionAround, type CanonicalImageData } from './canonical-image.ts';
import type { Inspection, InspectionRequest, Start, Step, Superimposition, Trace } from './inspection.ts';
import { extractPatch } from './patch.ts';
import { superimpose, thesisPoints, type Pose } from './superimposition.ts';

/** The thesis's canonical image, in which the Procrustes view is drawn and moves are measured. */
const THESIS_SCALE = CANONICAL_LENGTH['outer eye corners'];

interface Target {
  frame: Affine;
  start: Start;
  label?: Shape;
}

/** Fits a picture's faces as tracking does, and tells what happened on the way. */
export class Inspector {
  private readonly kernels: Kernels;
  private readonly detector: Detector;
  private readonly cascade: Cascade;
  private readonly model: SdmModel;
  private readonly scheme: Scheme;
  private readonly view: WarpedImage;
  private faces: readonly Face[] = [];
  /** By J, which bears on the start that the search settles on. */
  private readonly targets = new Map<number, Target[]>();

  constructor(kernels: Kernels, detector: Detector, model: SdmModel) {
    this.kernels = kernels;
    this.detector = detector;
    this.cascade = new Cascade(kernels, model);
    this.model = model;
    this.scheme = schemeById(model.card.scheme);
    this.view = unwarped(new Pyramid(kernels));
  }

  /** `faces` are the picture's label, if it has one. */
  load(image: GreyImage, faces: readonly Face[]): void {
    this.view.pyramid.load(image);
    this.faces = faces;
    this.targets.clear();
  }

  /** Null if the picture has no face. */
  answer({ face, repeats = this.model.card.repeats, question }: InspectionRequest): Inspection | null {
    const { kernels, cascade, view } = this;
    const { meanShape, stages } = this.model;
    const targets = this.targets.get(repeats) ?? this.findTargets(repeats);
    this.targets.set(repeats, targets);
    const target = targets[face] ?? targets.at(-1);
    if (!target) return null;
    const fits = [startAt(target.frame, meanShape)];
    const { confidence } = cascade.fit(view, target.frame, repeats, (_, { frame, shape }) =>
      fits.push({ frame, shape: shape.slice() }),
    );
    if (question.kind === 'trace') {
      return {
        faces: targets.length,
        face: targets.indexOf(target),
        start: target.start,
        located: !startsFromBox(this.model) && target.start !== 'label',
        confidence,
        region: regionAround(meanShape),
        stages: stages.map(({ plan: { scale, align, points } }) => ({ scale, align, points })),
        steps: fits.map((_, index) => this.step(fits, index, target.label)),
      } satisfies Trace;
    }
    const fit = fits[question.step];
    if (!fit) throw new InputError(`This fit has no step ${question.step}.`);
    if (question.kind === 'procrustes') return this.procrustes(fit.shape, question.thesisTen);
    if (question.point >= this.scheme.pointCount)
      throw new InputError(`${this.scheme.id} has no point ${question.point}.`);
    const { plan } = stages[this.readerOf(fits, question.step)]!;
    return extractPatch(kernels, plan, meanShape, view, fit, question.point);
  }

  /** The detector's faces, then labelled ones that it missed. */
  private findTargets(repeats: number): Target[] {
    const { view, faces } = this;
    const finder = new FaceFinder(this.detector, this.cascade, repeats);
    const convert = converterTo(this.scheme);
    const poseOf = (label: Shape): Affine => fitSimilarity(this.model.meanShape, label);
    const labels = faces
      .flatMap(({ landmarks }) => (landmarks && convert(landmarks.points, landmarks.scheme)) ?? [])
      .filter((label) => scaleOf(poseOf(label)) > 1);
    const found = finder.find(view, 'all');
    const shapes = found.map(({ shape }) => shape);
    const matches = matchByOverlap(labels, shapes);
    const boxes = faces
      .flatMap(({ box }) => box ?? [])
      .filter((box) => ![...shapes, ...labels].some((shape) => boxOfLabel([box], shape)));
    return [
      ...found.map(({ start }, i): Target => ({
        frame: start,
        start: 'detector',
        label: labels[matches.indexOf(i)],
      })),
      ...labels
        .filter((_, i) => matches[i] === -1)
        .map((label): Target => ({ frame: poseOf(label), start: 'label', label })),
      ...finder.inBoxes(view, boxes, 'all').map(({ start }): Target => ({ frame: start, start: 'box' })),
    ].toSorted((a, b) => Number(!a.label) - Number(!b.label));
  }

  private readerOf(fits: readonly Fit[], index: number): number {
    return Math.min(index, fits.length - 2) % this.model.stages.length;
  }

  private image(frame: Affine, scale: number): CanonicalImageData {
    return canonicalImage(this.kernels, this.view.pyramid, frame, regionAround(this.model.meanShape), scale);
  }

  private step(fits: readonly Fit[], index: number, label: Shape | undefined): Step {
    const { scheme } = this;
    const { stages } = this.model;
    const { shape } = fits[index]!;
    const reader = this.readerOf(fits, index);
    const observed = { ...fits[index]! };
    // Observing lines the frame up, as it did when the stage ran.
    this.cascade.stages[reader]!.extractor.extract(this.view, observed);
    const { frame } = observed;
    const placed = (points: Shape | undefined): number[] | null =>
      points ? [...transformShape(invert(frame), points)] : null;
    const errorsFrom = (other: Shape): ReturnType<typeof pointErrors> =>
      pointErrors(other, shape, span(0, scheme.pointCount - 1));
    const previous = fits[index - 1]?.shape;
    const length = label ? normalisingLength(label, scheme) : NaN;
    const errors = length > 0 ? errorsFrom(label!) : undefined;
    const repeat = Math.max(0, Math.ceil(index / stages.length) - 1);
    return {
      repeat,
      stage: index - repeat * stages.length,
      reader,
      image: this.image(frame, stages[reader]!.plan.scale),
      shape: placed(shape)!,
      label: placed(label),
      previous: placed(previous),
      moved: previous ? (errorsFrom(previous).mean / scaleOf(frame)) * THESIS_SCALE : null,
      error: errors
        ? {
            nme: errors.mean / length,
            rmse: (errors.rootMeanSquare / length) * CANONICAL_LENGTH[normaliserOf(scheme)],
          }
        : null,
    };
  }

  private procrustes(shape: Shape, thesisTen: boolean): Superimposition {
    const { meanShape } = this.model;
    const points = thesisTen ? thesisPoints(this.scheme) : span(0, this.scheme.pointCount - 1);
    if (points.length < 2) throw new InputError(`${this.scheme.title} has none of the thesis's ten points.`);
    const { before, after, angle } = superimpose(shape, meanShape, points);
    const scene = (pose: Pose): Superimposition['before'] => ({
      image: this.image(pose.frame, THESIS_SCALE),
      shape: [...pose.shape],
      distance: pose.distance,
    });
    const region = regionAround(meanShape);
    return { region, mean: [...meanShape], points, angle, before: scene(before), after: scene(after) };
  }
}
