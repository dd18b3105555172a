import type { Detector } from '../detection/detector.ts';
import { InputError } from '../errors.ts';
import type { WarpedImage } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import type { Landmarks } from '../records/frame.ts';
import type { ModelCard } from '../records/model-card.ts';
import type { SdmModel, PersonalParameters } from '../models/sdm/fit/model.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { pointMapping } from '../shapes/schemes.ts';
import { pointCount, presentPoints, type Box, type Shape } from '../shapes/shape.ts';
import { FaceFinder } from '../models/sdm/fit/face-finder.ts';
import { hiddenIn } from '../models/multiview/hidden-points.ts';
import { isUntrained, untrainedMessage } from '../models/interface/yaw-range.ts';
import { viewForYaw, loadViews, type ViewModel } from '../models/multiview/view-model.ts';
import { ViewSelector } from '../models/multiview/view-selector.ts';
import { ViewFinder } from '../models/multiview/view-finder.ts';
import type { MultiviewModel } from '../models/multiview/model.ts';
import { withSideViews } from '../models/multiview/with-side-views.ts';
import { ShapeCompleter } from './shape-completer.ts';

export type Start =
  | { kind: 'detect' }
  /** One person's face: the largest, or with a box any that may be the nearest to it. It spares most of the search. */
  | { kind: 'subject'; near?: Box }
  | { kind: 'box' | 'mean'; box: Box }
  | { kind: 'refit'; points: Shape; pins: readonly number[] };

/** A fit as confident as this, where the person was, is taken for their face. */
const FOUND_NEAR = 0.9;

interface Found {
  shape: Shape;
  stance?: ViewModel;
  yaw?: number;
}

function requireFreePoints(points: Shape, pins: readonly number[]): void {
  const placed = presentPoints(points);
  if (placed.some((point) => !pins.includes(point))) return;
  throw new InputError(
    placed.length < pointCount(points)
      ? 'There is nothing to refit: a refit keeps pinned points and leaves missing ones missing, and this face has ' +
          'no others. Start from the model or from a box to get all the points.'
      : 'There is nothing to refit, because every point is pinned. Unpin those that the model should place.',
  );
}

/** Proposes faces to correct, each from the view that serves its pose. */
export class Suggester {
  private readonly card: ModelCard;
  private readonly stances: ViewModel[];
  private readonly proposers: Map<ViewModel, ShapeCompleter>;
  private readonly finder: FaceFinder | ViewFinder;

  /** `sides` stands in for the side views that a single SDM was not trained for. */
  constructor(
    kernels: Kernels,
    detector: Detector,
    model: SdmModel | MultiviewModel,
    sides?: MultiviewModel,
  ) {
    const whole = 'kind' in model ? model : withSideViews(model, sides);
    const stances = (this.stances = loadViews(kernels, whole));
    this.card = whole.card;
    this.proposers = new Map(stances.map((stance) => [stance, new ShapeCompleter(stance)]));
    this.finder =
      stances.length > 1
        ? new ViewFinder(detector, new ViewSelector(stances))
        : new FaceFinder(detector, stances[0]!.cascade, model.card.repeats);
  }

  /** Replaces what each of the model's SDMs has learnt of a person. */
  personalise(personals: readonly PersonalParameters[]): void {
    const cascades = [...new Set(this.stances.map(({ cascade }) => cascade))];
    personals.forEach((personal, picture) => cascades[picture]!.personalise(personal));
  }

  /** Whether the models alone place every point of `scheme`. */
  covers(scheme: Scheme): boolean {
    return this.proposers.values().every((proposer) => proposer.covers(scheme));
  }

  /** `examples` are labels in `scheme`, which place the points that a model lacks. Largest first. */
  suggest(picture: WarpedImage, start: Start, scheme: Scheme, examples: readonly Shape[]): Landmarks[] {
    const bare = (points: Shape): Landmarks[] => [{ scheme: scheme.id, points }];
    if (start.kind === 'refit') {
      requireFreePoints(start.points, start.pins);
      const yaw = this.stances.length > 1 ? (poseOfShape(start.points, scheme)?.yaw ?? 0) : 0;
      this.requireTrained(yaw);
      const proposer = this.proposers.get(viewForYaw(this.stances, yaw))!;
      return bare(proposer.refit(picture, start.points, start.pins, scheme, examples));
    }
    const first = this.proposers.get(this.stances[0]!)!;
    const modelless = !pointMapping(first.scheme, scheme) && first.statistics(scheme, examples);
    if (start.kind === 'mean' || (start.kind === 'box' && modelless))
      return bare(first.meanIn(start.box, scheme, examples));
    first.mappingTo(scheme);
    return this.find(picture, start).map(({ shape, stance = this.stances[0]!, yaw = 0 }, rank) => {
      if (rank === 0) this.requireTrained(yaw);
      const proposer = this.proposers.get(stance)!;
      const hidden = hiddenIn(scheme, proposer.scheme, stance.hiddenAt(yaw));
      const points = proposer.fromFit(shape, scheme, examples);
      return { scheme: scheme.id, points, hidden: hidden.length > 0 ? hidden : undefined };
    });
  }

  private find(picture: WarpedImage, start: Exclude<Start, { kind: 'refit' }>): Found[] {
    const { finder } = this;
    if ('box' in start) return finder.inBoxes(picture, [start.box], 'all');
    if (start.kind === 'detect') return finder.find(picture, 'all');
    if (!start.near) return finder.find(picture, 'largest');
    const near = finder.inBoxes(picture, [start.near], 'all');
    return near[0]!.confidence >= FOUND_NEAR ? near : finder.find(picture, 'all');
  }

  private requireTrained(yaw: number): void {
    if (isUntrained(this.card, yaw)) throw new InputError(untrainedMessage(this.card, yaw));
  }
}
