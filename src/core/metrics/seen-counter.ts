import { InputError } from '../errors.ts';
import { isSeen, type Seen } from '../seen/seen-data.ts';
import { namedSubjects, plural } from '../wording.ts';

const LISTED_SUBJECTS = 10;

export const INCLUDE_SEEN_LABEL = 'Include what a model has seen';
export const INCLUDE_SEEN_ADVICE = `Choose other frames, or score these anyway with --include-seen (in the studio, “${INCLUDE_SEEN_LABEL}”).`;

/** For when every frame was left out as seen. */
export function allSeenError(causes: readonly string[]): InputError {
  return new InputError(['No frame is left to score.', ...causes, INCLUDE_SEEN_ADVICE].join(' '));
}

/** What one model knows of the frames that were chosen for scoring. */
export interface SeenByModel<Subject> {
  model: string;
  /** Subjects of its own or its base's training data. */
  trainedOn: Set<Subject>;
  /** Subjects of a teacher's. */
  taughtOn: Set<Subject>;
  /** Subjects who only share a name with one of those. */
  sameName: Set<Subject>;
  /** Frames that it knows without knowing a subject. */
  frames: number;
}

/** Counts what some models have seen, and words it in the same way for every score. */
export class SeenCounter<Subject> {
  /** Frames that any of the models has seen, or whose subject it has. */
  frames = 0;
  readonly models: SeenByModel<Subject>[];

  constructor(models: readonly string[]) {
    this.models = models.map((model) => ({
      model,
      trainedOn: new Set(),
      taughtOn: new Set(),
      sameName: new Set(),
      frames: 0,
    }));
  }

  /** Takes each model's answer about one frame. Returns whether any of them has seen it. */
  add(answers: readonly (Seen | undefined)[], subject: Subject | undefined): boolean {
    answers.forEach((seen, i) => {
      const own = this.models[i]!;
      if (!seen) return;
      if (subject === undefined || seen.step === 'adaptation') own.frames++;
      else own[seen.what === 'name' ? 'sameName' : seen.teacher ? 'taughtOn' : 'trainedOn'].add(subject);
    });
    const anySeen = answers.some(isSeen);
    this.frames += Number(anySeen);
    return anySeen;
  }

  /** Sentences on which model has seen whom. Models that have seen the same share a sentence. */
  explanations(nameOf: (subject: Subject) => string): string[] {
    const named = (subjects: Set<Subject>): string =>
      namedSubjects(Array.from(subjects, nameOf), LISTED_SUBJECTS);
    const facts = this.models.flatMap(({ model, trainedOn, taughtOn, sameName, frames }) =>
      [
        trainedOn.size > 0 && `was trained on ${named(trainedOn)} of these.`,
        taughtOn.size > 0 && `was taught by a model that was trained on ${named(taughtOn)} of these.`,
        frames > 0 && `has learnt from ${plural(frames, 'frame')} of these, itself or through a teacher.`,
        sameName.size > 0 &&
          `may have been trained on ${named(sameName)} of these: its data had the same names.`,
      ].flatMap((fact) => (fact ? { model, fact } : [])),
    );
    return Array.from(
      Map.groupBy(facts, ({ fact }) => fact),
      ([fact, group]) => {
        const models = [...new Set(group.map(({ model }) => model))];
        return `${models.length > 1 ? 'Each of ' : ''}${models.join(' and ')} ${fact}`;
      },
    );
  }
}

/** What became of the seen frames, and of those whose label is mostly a scored model's own prediction. */
export function seenOutcomes(frames: { seen: number; fromPrediction: number }, included: boolean): string[] {
  const outcome = (count: number, which: string): string[] => {
    if (count === 0) return [];
    const these = `${plural(count, 'frame')} ${which}`;
    return [included ? `These scores are optimistic: they include ${these}.` : `Left out ${these}.`];
  };
  return [
    ...outcome(frames.seen, 'that a model has seen, or whose subject it has seen'),
    ...outcome(frames.fromPrediction, 'in which half or more of a label is a scored prediction, unchanged'),
  ];
}
