import type { ViolaJones } from '../detection/viola-jones.ts';
import { InputError } from '../errors.ts';
import { poseClass } from '../pose/angles.ts';
import { mirrored } from '../shapes/mean-shape.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { thinned, type Example } from './example.ts';
import type { Workshop } from './learn-level.ts';
import { learnView, type LearntView } from './learn-view.ts';
import { FEWEST_PROFILES } from './missing-views.ts';
import type { AamModel, ViewName } from './model.ts';
import { learnOverview } from './overview.ts';
import { learnClassifier } from './pose-classes.ts';
import type { AamPreset } from './presets.ts';

/** In degrees of yaw. The views overlap, so that a turning head is always within one. */
const FRONTAL_UP_TO = 46;
const SIDE_FROM = 29;
const FEWEST_FACES = 4;
const CLASSIFIED_PER_CLASS = 400;
const PLOTTED_PER_CLASS = 120;

export interface LearntAam extends Omit<AamModel, 'kind' | 'card'> {
  /** The frontal view's NME on training faces after each level. */
  levelErrors: number[];
}

/** At most `count` of each pose class. */
export function balanced<Face extends { yaw: number }>(faces: readonly Face[], count: number): Face[] {
  return [...Map.groupBy(faces, ({ yaw }) => poseClass(yaw)).values()].flatMap((group) =>
    thinned(group, count),
  );
}

function examplesOf(name: ViewName, all: readonly Example[]): readonly Example[] {
  if (name === 'frontal') {
    const near = all.filter(({ yaw }) => Math.abs(yaw) <= FRONTAL_UP_TO);
    return near.length < FEWEST_FACES ? all : near;
  }
  const turned = all.filter(({ yaw }) => (name === 'left' ? yaw : -yaw) >= SIDE_FROM);
  return turned.filter(({ yaw }) => poseClass(yaw) === name).length < FEWEST_PROFILES ? [] : turned;
}

/** Yields the share of the work that is done. */
export function* learnAam(
  workshop: Workshop,
  detector: ViolaJones,
  given: readonly Example[],
  { scheme, mirror, preset }: { scheme: Scheme; mirror: boolean; preset: AamPreset },
): Generator<number, LearntAam> {
  if (given.length < FEWEST_FACES)
    throw new InputError(
      `An appearance model needs at least ${FEWEST_FACES} labelled faces, not ${given.length}.`,
    );
  const pairs = mirror ? scheme.mirror : undefined;
  const twins = pairs
    ? given.map(({ image, label, yaw }) => ({
        image,
        mirrored: true,
        label: mirrored(label, pairs),
        yaw: -yaw,
      }))
    : [];
  const all = workshop.random.shuffled([...given, ...twins]);
  const names: ViewName[] = pairs ? ['frontal', 'left'] : ['frontal', 'left', 'right'];
  const parts = names
    .map((name) => ({ name, examples: examplesOf(name, all) }))
    .filter(({ examples }) => examples.length > 0);
  const learnt: Partial<Record<ViewName, LearntView>> = {};
  for (const [index, part] of parts.entries()) {
    const learning = learnView(workshop, detector, part, scheme, preset);
    let state = learning.next();
    for (; !state.done; state = learning.next())
      yield (index + state.value / preset.levels.length) / parts.length;
    learnt[part.name] = state.value;
  }
  const { model: frontal, levelErrors } = learnt.frontal!;
  const model = {
    views: { frontal, left: learnt.left?.model, right: learnt.right?.model },
    mirrored: pairs !== undefined,
  };
  return {
    ...model,
    classifier: learnClassifier(frontal.reference, balanced(all, CLASSIFIED_PER_CLASS)),
    overview: learnOverview(workshop, model, scheme, balanced(all, PLOTTED_PER_CLASS)),
    levelErrors,
  };
}
