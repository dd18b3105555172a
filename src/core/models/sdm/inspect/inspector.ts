import { InputError } from '../../../errors.ts';
import { unwarped, type WarpedImage } from '../../../features/face-features.ts';
import { poseOfShape } from '../../../head-geometry/pose-from-landmarks.ts';
import { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { CANONICAL_LENGTH, normaliserOf, pointErrors } from '../../../metrics/face-error.ts';
import { matchByOverlap } from '../../../metrics/matching.ts';
import type { Face, GreyImage } from '../../../records/frame.ts';
import { invert, scaleOf, transformShape, type Affine } from '../../../shapes/affine.ts';
import { normalisingLength } from '../../../shapes/normalising-length.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { span } from '../../../shapes/scheme.ts';
import { converterTo } from '../../../shapes/schemes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { ViewFit, ViewFitter } from '../../interface/fitter.ts';
import {
  thesisPoints,
  type CanonicalImageData,
  type Inspection,
  type InspectionRequest,
  type Inspector,
  type Start,
  type Step,
  type Superimposition,
  type Trace,
} from '../../interface/inspection.ts';
import { viewForYaw, viewName } from '../../interface/yaw-range.ts';
import type { Fit } from '../fit/cascade.ts';
import { startsFromBox } from '../fit/initialisation.ts';
import type { SdmPredictor } from '../fit/predictor.ts';
import type { SdmView } from '../fit/sdm-view.ts';
import { boxOfLabel } from '../train/face-crop.ts';
import { canonicalImage, regionAround } from './canonical-image.ts';
import { extractPatch } from './patch.ts';
import { superimpose, type Pose } from './superimposition.ts';

/** The thesis's canonical image, in which the Procrustes view is drawn and moves are measured. */
const THESIS_SCALE = CANONICAL_LENGTH['outer eye corners'];

/** A face to inspect. Its start and its label are in the coordinates of the image that its view reads. */
interface Target {
  view: SdmView;
  frame: Affine;
  start: Start;
  label?: Shape;
}

export class SdmInspector implements Inspector {
  private readonly kernels: Kernels;
  private readonly views: readonly SdmView[];
  private readonly fitterFor: (repeats?: number) => ViewFitter;
  private readonly image: WarpedImage;
  private faces: readonly Face[] = [];
  /** By J, since the start that the search settles on depends on it. */
  private readonly targets = new Map<number | undefined, Target[]>();

  constructor(kernels: Kernels, views: readonly SdmView[], fitterFor: (repeats?: number) => ViewFitter) {
    this.kernels = kernels;
    this.views = views;
    this.fitterFor = fitterFor;
    this.image = unwarped(new Pyramid(kernels));
  }

  load(image: GreyImage, faces: readonly Face[]): void {
    this.image.pyramid.load(image);
    this.faces = faces;
    this.targets.clear();
  }

  answer({ face, repeats, question }: InspectionRequest): Inspection | null {
    const targets = this.targets.get(repeats) ?? this.findTargets(repeats);
    this.targets.set(repeats, targets);
    const target = targets[face] ?? targets.at(-1);
    if (!target) return null;
    const { predictor, mirroring, scheme, side, from } = target.view;
    const { meanShape, stages, card } = predictor.model;
    const image = mirroring.picture(this.image);
    const fits = [predictor.initialise(image, target.frame)];
    const { confidence } = predictor.fit(
      image,
      target.frame,
      repeats ?? card.repeats,
      (_, { frame, shape }) => fits.push({ frame, shape: shape.slice() }),
    );
    if (question.kind === 'trace') {
      return {
        faces: targets.length,
        face: targets.indexOf(target),
        start: target.start,
        view: this.views.length > 1 ? { name: viewName(from + 1), mirrored: side < 0 } : null,
        located: !startsFromBox(predictor.model) && target.start !== 'label',
        confidence,
        region: regionAround(meanShape),
        stages: stages.map(({ plan: { scale, align, points } }) => ({ scale, align, points })),
        steps: fits.map((_, index) => this.step(target, fits, index)),
      } satisfies Trace;
    }
    const fit = fits[question.step];
    if (!fit) throw new InputError(`This fit has no step ${question.step}.`);
    if (question.kind === 'procrustes') return this.procrustes(target.view, fit.shape, question.thesisTen);
    if (question.point >= scheme.pointCount)
      throw new InputError(`${scheme.id} has no point ${question.point}.`);
    const { plan } = stages[readerOf(predictor, fits, question.step)]!;
    return extractPatch(this.kernels, plan, meanShape, image, fit, question.point);
  }

  /** The detector's faces, then the labelled ones that it missed. */
  private findTargets(repeats: number | undefined): Target[] {
    const { image, faces, views } = this;
    const { scheme, meanShape } = views[0]!;
    const fitter = this.fitterFor(repeats);
    const convert = converterTo(scheme);
    const labels = faces
      .flatMap(({ landmarks }) => (landmarks && convert(landmarks.points, landmarks.scheme)) ?? [])
      .filter((label) => scaleOf(fitSimilarity(meanShape, label)) > 1);
    const found = fitter.find(image, 'all');
    const shapes = found.map(({ shape }) => shape);
    const matches = matchByOverlap(labels, shapes);
    const boxes = faces
      .flatMap(({ box }) => box ?? [])
      .filter((box) => ![...shapes, ...labels].some((shape) => boxOfLabel([box], shape)));
    const atFit = ({ viewIndex, start: frame }: ViewFit, start: Start, label?: Shape): Target => {
      const view = views[viewIndex]!;
      return { view, frame, start, label: label && view.mirroring.shape(label) };
    };
    const atLabel = (points: Shape): Target => {
      const view = viewForYaw(views, poseOfShape(points, scheme)?.yaw ?? 0);
      const label = view.mirroring.shape(points);
      return { view, frame: fitSimilarity(view.predictor.model.meanShape, label), start: 'label', label };
    };
    return [
      ...found.map((fit, i) => atFit(fit, 'detector', labels[matches.indexOf(i)])),
      ...labels.filter((_, i) => matches[i] === -1).map(atLabel),
      ...fitter.inBoxes(image, boxes, 'all').map((fit) => atFit(fit, 'box')),
    ].toSorted((a, b) => Number(!a.label) - Number(!b.label));
  }

  private canonical({ predictor, mirroring }: SdmView, frame: Affine, scale: number): CanonicalImageData {
    const region = regionAround(predictor.model.meanShape);
    return canonicalImage(this.kernels, mirroring.picture(this.image), frame, region, scale);
  }

  private step({ view, label }: Target, fits: readonly Fit[], index: number): Step {
    const { scheme, predictor, mirroring } = view;
    const { stages } = predictor.model;
    const { shape } = fits[index]!;
    const reader = readerOf(predictor, fits, index);
    const aligned = { ...fits[index]! };
    // Extracting the features aligns the frame, as it did when the stage ran.
    predictor.stages[reader]!.extractor.extract(mirroring.picture(this.image), aligned);
    const { frame } = aligned;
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
      image: this.canonical(view, frame, stages[reader]!.plan.scale),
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

  private procrustes(view: SdmView, shape: Shape, thesisTen: boolean): Superimposition {
    const { meanShape } = view.predictor.model;
    const points = thesisTen ? thesisPoints(view.scheme) : span(0, view.scheme.pointCount - 1);
    if (points.length < 2) throw new InputError(`${view.scheme.title} has none of the thesis's ten points.`);
    const { before, after, angle } = superimpose(shape, meanShape, points);
    const scene = (pose: Pose): Superimposition['before'] => ({
      image: this.canonical(view, pose.frame, THESIS_SCALE),
      shape: [...pose.shape],
      distance: pose.distance,
    });
    const region = regionAround(meanShape);
    return { region, mean: [...meanShape], points, angle, before: scene(before), after: scene(after) };
  }
}

/** The stage that reads a step's shape next. The last stage stands in for the final shape, which none reads. */
function readerOf({ stages }: SdmPredictor, fits: readonly Fit[], index: number): number {
  return Math.min(index, fits.length - 2) % stages.length;
}
