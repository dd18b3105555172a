import type { ViolaJones } from '../../detection/viola-jones.ts';
import { InputError } from '../../errors.ts';
import { poseClass } from '../../head-geometry/angles.ts';
import { mirrored } from '../../shapes/mean-shape.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import type { AamModel, ViewName } from './model.ts';
import { pcaOverview } from './pca-overview.ts';
import { trainPoseClassifier } from './pose-classifier.ts';
import { AAM_DEFAULTS, MIN_PROFILES, type AamPreset } from './presets.ts';
import type { TrainingContext } from './train-level.ts';
import { trainView, type TrainedView } from './train-view.ts';
import { subsample, type TrainingExample } from './training-example.ts';

/** In degrees of yaw. The views overlap, so that a turning head is always within one. */
const FRONTAL_UP_TO = 46;
const SIDE_FROM = 29;
const MIN_FACES = 4;
const CLASSIFIED_PER_CLASS = 400;
const PLOTTED_PER_CLASS = 120;

interface TrainedAam extends Omit<AamModel, 'kind' | 'card'> {
  /** The frontal view's NME on training faces after each level. */
  levelErrors: number[];
}

/** At most `count` of each pose class. */
export function balanced<Face extends { yaw: number }>(faces: readonly Face[], count: number): Face[] {
  return [...Map.groupBy(faces, ({ yaw }) => poseClass(yaw)).values()].flatMap((group) =>
    subsample(group, count),
  );
}

function examplesOf(name: ViewName, all: readonly TrainingExample[]): readonly TrainingExample[] {
  if (name === 'frontal') {
    const near = all.filter(({ yaw }) => Math.abs(yaw) <= FRONTAL_UP_TO);
    return near.length < MIN_FACES ? all : near;
  }
  const turned = all.filter(({ yaw }) => (name === 'left' ? yaw : -yaw) >= SIDE_FROM);
  return turned.filter(({ yaw }) => poseClass(yaw) === name).length < MIN_PROFILES ? [] : turned;
}

/** Yields the share of the work that is done. */
export function* trainAamLevels(
  context: TrainingContext,
  detector: ViolaJones,
  given: readonly TrainingExample[],
  { scheme, mirror, preset }: { scheme: Scheme; mirror: boolean; preset: AamPreset },
): Generator<number, TrainedAam> {
  if (given.length < MIN_FACES)
    throw new InputError(
      `An appearance model needs at least ${MIN_FACES} labelled faces, not ${given.length}.`,
    );
  const pairs = mirror ? scheme.mirror : undefined;
  const reflections = pairs
    ? given.map(({ image, label, yaw }) => ({
        image,
        mirrored: true,
        label: mirrored(label, pairs),
        yaw: -yaw,
      }))
    : [];
  const all = context.random.shuffled([...given, ...reflections]);
  const names: ViewName[] = pairs ? ['frontal', 'left'] : ['frontal', 'left', 'right'];
  const parts = names
    .map((name) => ({ name, examples: examplesOf(name, all) }))
    .filter(({ examples }) => examples.length > 0);
  const trained: Partial<Record<ViewName, TrainedView>> = {};
  for (const [index, part] of parts.entries()) {
    const training = trainView(context, detector, part, scheme, preset);
    let state = training.next();
    for (; !state.done; state = training.next())
      yield (index + state.value / preset.levels.length) / parts.length;
    trained[part.name] = state.value;
  }
  const { model: frontal, levelErrors } = trained.frontal!;
  const model = {
    views: { frontal, left: trained.left?.model, right: trained.right?.model },
    mirrored: pairs !== undefined,
  };
  return {
    ...model,
    settings: structuredClone(AAM_DEFAULTS),
    classifier: trainPoseClassifier(frontal.reference, balanced(all, CLASSIFIED_PER_CLASS)),
    overview: pcaOverview(context, model, scheme, balanced(all, PLOTTED_PER_CLASS)),
    levelErrors,
  };
}
