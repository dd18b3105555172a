import type { Detector } from '../detection/detector.ts';
import { InputError } from '../errors.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../pose/shape-angles.ts';
import type { Landmarks } from '../records/frame.ts';
import type { ModelCard } from '../records/model-card.ts';
import type { Model, Personal } from '../sdm/model.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { pointMapping } from '../shapes/schemes.ts';
import { pointCount, presentPoints, type Box, type Shape } from '../shapes/shape.ts';
import { FaceFinder } from '../tracking/face-finder.ts';
import { hiddenIn } from '../views/hidden-points.ts';
import { isUntrained, untrainedMessage } from '../views/reach.ts';
import { nearestStance, stancesOf, type Stance } from '../views/stances.ts';
import { ViewChooser } from '../views/view-chooser.ts';
import { ViewFinder } from '../views/view-finder.ts';
import type { ViewsModel } from '../views/views-model.ts';
import { withSideViews } from '../views/with-side-views.ts';
import { Proposer } from './proposer.ts';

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
  stance?: Stance;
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
  private readonly stances: Stance[];
  private readonly proposers: Map<Stance, Proposer>;
  private readonly finder: FaceFinder | ViewFinder;

  /** `sides` stands in for the side views that a single SDM was not trained for. */
  constructor(kernels: Kernels, detector: Detector, model: Model | ViewsModel, sides?: ViewsModel) {
    const whole = 'kind' in model ? model : withSideViews(model, sides);
    const stances = (this.stances = stancesOf(kernels, whole));
    this.card = whole.card;
    this.proposers = new Map(stances.map((stance) => [stance, new Proposer(stance)]));
    this.finder =
      stances.length > 1
        ? new ViewFinder(detector, new ViewChooser(stances))
        : new FaceFinder(detector, stances[0]!.cascade, model.card.repeats);
  }

  /** Replaces what each of the model's SDMs has learnt of a person. */
  personalise(personals: readonly Personal[]): void {
    const cascades = [...new Set(this.stances.map(({ cascade }) => cascade))];
    personals.forEach((personal, view) => cascades[view]!.personalise(personal));
  }

  /** Whether the models alone place every point of `scheme`. */
  covers(scheme: Scheme): boolean {
    return this.proposers.values().every((proposer) => proposer.covers(scheme));
  }

  /** `examples` are labels in `scheme`, which place the points that a model lacks. Largest first. */
  suggest(view: View, start: Start, scheme: Scheme, examples: readonly Shape[]): Landmarks[] {
    const bare = (points: Shape): Landmarks[] => [{ scheme: scheme.id, points }];
    if (start.kind === 'refit') {
      requireFreePoints(start.points, start.pins);
      const yaw = this.stances.length > 1 ? (poseOfShape(start.points, scheme)?.yaw ?? 0) : 0;
      this.requireTrained(yaw);
      const proposer = this.proposers.get(nearestStance(this.stances, yaw))!;
      return bare(proposer.refit(view, start.points, start.pins, scheme, examples));
    }
    const first = this.proposers.get(this.stances[0]!)!;
    const modelless = !pointMapping(first.scheme, scheme) && first.statistics(scheme, examples);
    if (start.kind === 'mean' || (start.kind === 'box' && modelless))
      return bare(first.meanIn(start.box, scheme, examples));
    first.mappingTo(scheme);
    return this.find(view, start).map(({ shape, stance = this.stances[0]!, yaw = 0 }, rank) => {
      if (rank === 0) this.requireTrained(yaw);
      const proposer = this.proposers.get(stance)!;
      const hidden = hiddenIn(scheme, proposer.scheme, stance.hiddenAt(yaw));
      const points = proposer.fromFit(shape, scheme, examples);
      return { scheme: scheme.id, points, hidden: hidden.length > 0 ? hidden : undefined };
    });
  }

  private find(view: View, start: Exclude<Start, { kind: 'refit' }>): Found[] {
    const { finder } = this;
    if ('box' in start) return finder.inBoxes(view, [start.box], 'all');
    if (start.kind === 'detect') return finder.find(view, 'all');
    if (!start.near) return finder.find(view, 'largest');
    const near = finder.inBoxes(view, [start.near], 'all');
    return near[0]!.confidence >= FOUND_NEAR ? near : finder.find(view, 'all');
  }

  private requireTrained(yaw: number): void {
    if (isUntrained(this.card, yaw)) throw new InputError(untrainedMessage(this.card, yaw));
  }
}
