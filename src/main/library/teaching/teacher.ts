import { hash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import type { TeachingRequest } from '../../../contracts/editing.ts';
import { messageOf } from '../../../core/errors.ts';
import { landmarksBySize } from '../../../core/editing/face-size.ts';
import { WorkerProcess } from '../../jobs/worker-process.ts';
import { frameById, namedFrame, type NamedFrame } from '../frames.ts';
import type { Library } from '../library.ts';
import { existingModelSource } from '../models.ts';
import { selectIds } from '../selection.ts';
import { checkedFrames, lessonsAmong, pupilOf, type FrameLesson, type Pupil } from './lessons.ts';
import {
  countRefits,
  dueAmong,
  refitFrame,
  removeRefits,
  storeRefits,
  type Course,
  type Refit,
} from './refits.ts';

/** Frames that one query looks through. */
const STRETCH = 500;
/** How long refits gather before they are stored: briefly for those that somebody is looking at. */
const VISIBLE_MS = 60;
const UNSEEN_MS = 1000;

export interface Teaching {
  pupil: Pupil;
  /** The pupil's corrected and approved frames, of which `lessons` are the chosen. */
  checked: number;
  lessons: (NamedFrame & { refusal: string | null })[];
  refitted: number;
  /** Frames that are still to be looked at. */
  waiting: number;
  fault: string | null;
}

/** One pupil's update, and the refits that follow from it. */
interface Work {
  model: string;
  lessons: FrameLesson[];
  /** Names both. */
  key: string;
  pupil: Pupil;
  /** Settles when it has learnt, failed or been replaced. */
  learnt: PromiseWithResolvers<void>;
  refusals: (string | null)[];
  course?: Course;
  visible: number[];
  unseen: number[];
  fault?: string;
}

function digestOf(model: string, lessons: readonly FrameLesson[]): string {
  return hash('sha1', JSON.stringify([model, ...lessons.map(({ key }) => key)]), 'base64');
}

function isBusy({ course, visible, unseen, fault }: Work): boolean {
  return !fault && (!course || visible.length + unseen.length > 0);
}

/**
 * Keeps each subject's model and refits in step with their corrections. It has a lasting worker of its own, so
 * that no picture waits behind a refit, and the two never seek in one video against each other.
 */
export class Teacher {
  private readonly library: Library;
  private readonly worker = new WorkerProcess();
  /** The pupil on screen comes first. */
  private works: Work[] = [];
  private warmedFor: string | undefined;
  private running: Promise<void> | undefined;

  constructor(library: Library) {
    this.library = library;
  }

  /** Answers once the model has learnt. Asking again only reports progress, unless the lessons have changed. */
  async follow({ frameId, model: name, teach, visible }: TeachingRequest): Promise<Teaching | null> {
    const { library } = this;
    const pupil = pupilOf(frameById(library, frameId));
    if (!pupil) return null;
    const model = existingModelSource(library, name);
    const checked = teach ? checkedFrames(library, pupil) : [];
    const work = this.workFor(pupil, model, lessonsAmong(library, checked));
    work.visible = visible;
    if (teach && checked.length === 0) this.warmUp(model);
    if (isBusy(work)) this.running ??= this.workThrough();
    await work.learnt.promise;
    const { course, refusals, fault = null } = work;
    const lessons = work.lessons.map((lesson, i) => ({
      ...namedFrame(library, lesson.frameId),
      refusal: refusals[i] ?? null,
    }));
    const due = course && !fault ? this.dueOnScreen(work, course).length : 0;
    return {
      pupil,
      checked: checked.length,
      lessons,
      refitted: course ? countRefits(library, course) : 0,
      waiting: fault ? 0 : Math.max(due, work.unseen.length),
      fault,
    };
  }

  async close(): Promise<void> {
    this.worker.close();
    for (const work of this.works.splice(0)) work.learnt.resolve();
    await this.running;
  }

  /** So that the first correction does not wait for the process and the model. It would report a failure. */
  private warmUp(model: string): void {
    if (this.warmedFor === model || this.running) return;
    this.warmedFor = model;
    this.worker.run('teach', { model, lessons: [] }, { background: true }).catch(() => {});
  }

  private workFor(pupil: Pupil, model: string, lessons: FrameLesson[]): Work {
    const key = digestOf(model, lessons);
    const earlier = this.works.find((one) => JSON.stringify(one.pupil) === JSON.stringify(pupil));
    const work: Work =
      earlier?.key === key && !earlier.fault
        ? earlier
        : {
            model,
            lessons,
            key,
            pupil,
            learnt: Promise.withResolvers(),
            refusals: [],
            visible: [],
            unseen: [],
          };
    if (earlier !== work) earlier?.learnt.resolve();
    this.works = [work, ...this.works.filter((other) => other !== earlier && isBusy(other))];
    return work;
  }

  private async workThrough(): Promise<void> {
    for (let work; (work = this.works.find(isBusy));) {
      try {
        await (work.course ? this.refitSome(work, work.course) : this.learn(work));
      } catch (error) {
        work.fault = messageOf(error);
      }
      work.learnt.resolve();
      await breathe();
    }
    this.running = undefined;
  }

  private async learn(work: Work): Promise<void> {
    const { library } = this;
    const { model, lessons, pupil, visible } = work;
    const params = { model, lessons };
    if (lessons.length > 0) work.refusals = await this.worker.run('teach', params, { background: true });
    const used = lessons.filter((_, i) => !work.refusals[i]);
    const versions = used.map(({ frameId }) => frameById(library, frameId).label_id ?? 0);
    const newest = Math.max(0, ...versions);
    const [latest] = landmarksBySize(used[versions.indexOf(newest)]?.faces ?? []);
    const taught = used.length > 0 ? digestOf(model, used) : null;
    work.course = { subjectId: pupil.subjectId, params, taught, latest, newest, examples: new Map() };
    const ids = selectIds(library, {
      ...pupil.filter,
      statuses: ['unlabelled', 'predicted', 'imported'],
      labelled: false,
      excluded: 'show',
    });
    // People work forwards, so the frames behind come last.
    const here = ids.indexOf(visible.find((id) => ids.includes(id)) ?? ids[0]!);
    work.unseen = [...ids.slice(here), ...ids.slice(0, here)];
  }

  /** The window may show other pupils' frames too. */
  private dueOnScreen({ pupil, visible }: Work, course: Course): number[] {
    const due = dueAmong(this.library, visible, course);
    if (pupil.subjectId !== null) return due;
    const own = JSON.stringify(pupil);
    return due.filter((id) => JSON.stringify(pupilOf(frameById(this.library, id))) === own);
  }

  private async refitSome(work: Work, course: Course): Promise<void> {
    const { library } = this;
    const onScreen = (work.visible = this.dueOnScreen(work, course));
    const source = onScreen.length > 0 ? onScreen : work.unseen;
    const stretch = source.slice(0, STRETCH);
    const due = dueAmong(library, stretch, course);
    const refits: Refit[] = [];
    if (course.taught === null) {
      if (due.length > 0) removeRefits(library, due.splice(0));
    } else if (due.length > 0) {
      // Any news from the window may bring more urgent frames.
      const urgent = this.works[0]!.visible;
      const until = performance.now() + (source === onScreen ? VISIBLE_MS : UNSEEN_MS);
      do refits.push(await refitFrame(library, this.worker, due.shift()!, course));
      while (due.length > 0 && performance.now() < until && this.works[0]?.visible === urgent);
      if (this.works.includes(work)) storeRefits(library, refits, course);
    }
    const done = new Set(source.splice(0, due.length > 0 ? stretch.indexOf(due[0]!) : stretch.length));
    if (source === onScreen) work.unseen = work.unseen.filter((id) => !done.has(id));
  }
}
