/** The sentences that go with a comparison: on the screen, in the terminal and in every export. */
import { InputError } from '../../../core/errors.ts';
import type { PairedErrors } from '../../../core/metrics/paired.ts';
import { INCLUDE_SEEN_ADVICE, seenOutcomes } from '../../../core/metrics/seen-counter.ts';
import { sum } from '../../../core/numbers.ts';
import { plural } from '../../../core/wording.ts';
import type { Library } from '../../store/library.ts';
import { subjectById } from '../../store/subjects.ts';
import type { PredictionSource } from './comparison-spec.ts';
import type { FaceTable } from './face-table.ts';
import type { BlockCount } from './scored-block.ts';

type Scope = Pick<FaceTable, 'spec' | 'blocks' | 'leftOut' | 'seen' | 'includeSeen'>;

export function totalOf({ blocks }: Pick<FaceTable, 'blocks'>, count: BlockCount): number {
  return sum(blocks.map((block) => block[count]));
}

function unfinished({ name, run }: PredictionSource): string[] {
  if (!run || run.complete) return [];
  const done =
    run.total === null
      ? `has only ${plural(run.frames, 'frame')} so far`
      : `has ${run.frames} of its ${plural(run.total, 'frame')}, so ${run.total - run.frames} cannot be scored`;
  return [`${name} is unfinished: it ${done}.`];
}

function sharedStart(scope: Scope): string[] {
  const { spec, leftOut } = scope;
  const [faces, moved, unmoved] = (['sharedStarts', 'movedPoints', 'unmovedPoints'] as const).map((count) =>
    totalOf(scope, count),
  );
  if (!faces) return [];
  return [
    `${spec.referenceName} and ${spec.sources[0]!.name} shared a start on ${plural(faces, 'face')}, such as one prediction, so their labels are not independent. ` +
      `On those faces, the scores cover the ${plural(moved!, 'point')} that either moved, and not the ${unmoved} that neither did.`,
    ...(leftOut.unchanged
      ? [
          `Left out ${plural(leftOut.unchanged, 'frame')} that both approved unchanged, with no point to score.`,
        ]
      : []),
  ];
}

/** Reasons to doubt the numbers, and what was left out so that they are not flattered. */
export function warningsOn(library: Library, scope: Scope): string[] {
  const { spec, seen, includeSeen } = scope;
  return [
    ...seen.explanations((id) => subjectById(library, id).name),
    ...seenOutcomes({ seen: seen.frames, fromPrediction: totalOf(scope, 'fromPrediction') }, includeSeen),
    ...sharedStart(scope),
    ...spec.sources.flatMap(unfinished),
  ];
}

function unscorable(scope: Scope): string[] {
  const { adaptedOn, unlabelled, changed, otherScheme, notShared } = scope.leftOut;
  const unscored = totalOf(scope, 'unscored');
  return [
    adaptedOn > 0 && `${plural(adaptedOn, 'frame')} adapted on`,
    unlabelled > 0 && `${plural(unlabelled, 'frame')} unlabelled or only predicted`,
    changed > 0 && `${plural(changed, 'frame')} whose picture changed after it was labelled`,
    otherScheme > 0 && `${plural(otherScheme, 'frame')} in a scheme with no points in common`,
    notShared > 0 && `${plural(notShared, 'frame')} that not every run has`,
    unscored > 0 && `${plural(unscored, 'face')} without the points to normalise by`,
  ].filter((reason) => reason !== false);
}

/** What else a reader of the numbers must know. */
export function notesOn(scope: Scope, { paired, leftOut: missed }: PairedErrors): string[] {
  const reasons = unscorable(scope);
  const unchecked = new Set(
    scope.spec.sources.flatMap(({ run }) => (run?.modelId === null ? run.model : [])),
  );
  return [
    ...(missed > 0
      ? [
          `A face that was not found counts as a failure, and is in no mean. Differences, groups and points use the ${plural(paired, 'face')} that all found, which leaves out ${missed}.`,
        ]
      : []),
    ...(reasons.length > 0 ? [`Not scored: ${reasons.join(', ')}.`] : []),
    ...(unchecked.size > 0
      ? [
          `Not checked: whether ${[...unchecked].join(' or ')} learnt from these people before it reached this library.`,
        ]
      : []),
  ];
}

/** `filter` is in words, and undefined if all frames were chosen. */
export function nothingToScore(library: Library, scope: Scope, filter: string | undefined): InputError {
  const { spec, leftOut } = scope;
  const reasons = unscorable(scope);
  const warnings = warningsOn(library, scope);
  const who = spec.sources[0]!.run ? 'that all the runs have' : 'that both have labelled';
  return new InputError(
    [
      Object.values(leftOut).some(Boolean) || reasons.length > 0
        ? 'No frame is left to score.'
        : `There is no frame ${who}${filter ? ' among those chosen' : ''}.`,
      ...(filter ? [`Frames chosen: ${filter}.`] : []),
      ...warnings,
      ...(reasons.length > 0 ? [`Not scored: ${reasons.join(', ')}.`] : []),
      ...(leftOut.seen + leftOut.fromPrediction > 0 ? [INCLUDE_SEEN_ADVICE] : []),
    ].join(' '),
  );
}
