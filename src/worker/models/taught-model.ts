import { LRUCache } from 'lru-cache';
import type { Lesson, TaughtParams } from '../../contracts/teaching-jobs.ts';
import { refined } from '../../core/adaptation/personal.ts';
import { faceSize, landmarksBySize } from '../../core/editing/face-size.ts';
import { plainView } from '../../core/features/face-features.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { AnyModel } from '../../core/models/any-model.ts';
import { learnerFor, type Learner } from '../../core/models/learner.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { converterTo, schemeById } from '../../core/shapes/schemes.ts';
import { decodedFrames, skippedFrame } from '../decoded-frames.ts';
import type { JobContext } from '../job-context.ts';
import { loadKernels } from '../resources.ts';
import { openAnyModel } from './model-store.ts';

/** The lessons of a few subjects, with the versions that Undo may bring back. */
const KEPT_STUDIES = 64;
/** A second face of this size, against the largest, may just as well be the subject's. */
const RIVAL_SIZE = 0.6;

type Context = Pick<JobContext, 'signal' | 'reading' | 'progress'>;
type Outcome = ReturnType<Learner['study']>;

export interface Taught {
  /** Before any lesson; the same object for as long as the model's name is. */
  base: AnyModel;
  /** The same object for as long as the lessons are the same. */
  model: AnyModel;
  /** For each lesson: why it taught nothing, or null. */
  refusals: (string | null)[];
}

/** One model, with what each lesson has taught it. */
class Classroom {
  readonly name: string;
  private readonly base: AnyModel;
  private readonly outcomes = new LRUCache<string, Outcome>({ max: KEPT_STUDIES });
  private tools: { learner: Learner; pyramid: Pyramid } | undefined;
  private last: { keys: string; model: AnyModel } | undefined;

  constructor(name: string) {
    this.name = name;
    this.base = refined(openAnyModel(name));
  }

  async taught(lessons: readonly Lesson[], context: Context): Promise<Taught> {
    const outcomes = new Map(lessons.map((lesson) => [lesson, this.outcomes.get(lesson.key)]));
    const unstudied = lessons.filter((lesson) => !outcomes.get(lesson));
    for await (const decoded of decodedFrames<GreyImage, Lesson>(unstudied, context)) {
      // A file that cannot be read now may come back.
      if ('fault' in decoded) outcomes.set(decoded.frame, { refusal: skippedFrame(decoded).reason });
      else {
        const outcome = this.study(decoded.frame, decoded.image);
        outcomes.set(decoded.frame, outcome);
        this.outcomes.set(decoded.frame.key, outcome);
      }
    }
    const studies = [...outcomes].flatMap(([{ key }, outcome]) =>
      'study' in outcome! ? { key, study: outcome.study } : [],
    );
    const keys = studies.map(({ key }) => key).join();
    if (this.last?.keys !== keys) {
      const model = keys ? this.tools!.learner.taught(studies.map(({ study }) => study)) : this.base;
      this.last = { keys, model };
    }
    const refusals = Array.from(outcomes.values(), (outcome) =>
      'refusal' in outcome! ? outcome.refusal : null,
    );
    return { base: this.base, model: this.last.model, refusals };
  }

  private study({ faces }: Lesson, image: GreyImage): Outcome {
    if ('kind' in this.base && this.base.kind === 'aam')
      return { refusal: 'An appearance model learns from no correction.' };
    const scheme = schemeById(this.base.card.scheme);
    const [own, rival] = landmarksBySize(faces);
    if (rival && faceSize(rival.points) > RIVAL_SIZE * faceSize(own!.points))
      return { refusal: 'It has several faces of like size, and any may be the subject’s.' };
    const label = converterTo(scheme)(own!.points, own!.scheme);
    if (!label) return { refusal: `Its points (${own!.scheme}) do not map to the model’s (${scheme.id}).` };
    if (!this.tools) {
      const kernels = loadKernels();
      this.tools = { learner: learnerFor(kernels, this.base), pyramid: new Pyramid(kernels) };
    }
    return this.tools.learner.study(plainView(this.tools.pyramid.load(image)), label);
  }
}

let classroom: Classroom | undefined;

/** A model after a subject's lessons. Only those that are new to this process are decoded and studied. */
export function taughtModel({ model, lessons }: TaughtParams, context: Context): Promise<Taught> {
  if (classroom?.name !== model) classroom = new Classroom(model);
  return classroom.taught(lessons, context);
}
