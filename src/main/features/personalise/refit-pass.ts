import type { FrameFilter } from '../../../contracts/library.ts';
import { Cancelled, InputError } from '../../../core/errors.ts';
import type { ProgressWatcher } from '../../jobs/task-context.ts';
import { WorkerCrash } from '../../jobs/worker-process.ts';
import type { Library } from '../../store/library.ts';
import { selectIds, Selection } from '../../store/selection.ts';
import { checkedFrames } from './corrections.ts';
import { PersonalModelCache } from './personal-model-cache.ts';
import { dueAmong, planOf, refitFrame, storeRefits, type Refit, type RefitPlan } from './refits.ts';
import { filterOf, followedScope, pendingScopes, type FollowedScope } from './scope.ts';

/** The number of frames that one query looks through. */
const BATCH_SIZE = 500;
/** Refits are collected for this long before they are stored, and only briefly if somebody is looking at them. */
const VISIBLE_MS = 60;
const UNSEEN_MS = 1000;

/**
 * Brings one scope's refits up to date with its labels, a step at a time. It stores nothing once the scope has
 * changed again, in any process, and another pass must then take over.
 */
export class RefitPass {
  readonly scope: FollowedScope;
  done = false;
  private readonly library: Library;
  private readonly models: PersonalModelCache;
  private plan: RefitPlan | undefined;
  /** The frames that are still to be looked at. Undefined until the model has learnt. */
  private queue: number[] | undefined;
  /** Frames in the queue that were refitted before their turn, because they were on screen. */
  private readonly early = new Set<number>();
  /** Frames that could not be refitted now. They keep the scope pending, so that a later pass tries again. */
  private readonly postponed = new Set<number>();
  private incomplete = false;

  constructor(library: Library, models: PersonalModelCache, scope: FollowedScope) {
    this.library = library;
    this.models = models;
    this.scope = scope;
  }

  get waiting(): number | undefined {
    return this.queue && this.queue.length - this.early.size;
  }

  /** `visible` are the frames to refit first. The step ends early if `interrupted` says so. */
  async step(visible: readonly number[] = [], interrupted = (): boolean => false): Promise<void> {
    const { plan, queue } = this;
    if (!queue) return this.learn(visible);
    if (!plan || queue.length === 0) return this.finish();
    const onScreen = this.due(visible, plan);
    const batch = onScreen.length > 0 ? [] : queue.slice(0, BATCH_SIZE);
    const due = onScreen.length > 0 ? onScreen : this.due(batch, plan);
    const until = performance.now() + (onScreen.length > 0 ? VISIBLE_MS : UNSEEN_MS);
    const refits: Refit[] = [];
    for (let frameId; (frameId = due.shift());) {
      const faces = await this.refit(frameId, plan);
      if (faces !== undefined) refits.push({ frameId, faces });
      if (performance.now() > until || interrupted() || this.isOutdated()) break;
    }
    if (refits.length > 0) this.write(() => storeRefits(this.library, this.scope, plan, refits));
    for (const { frameId } of refits) this.early.add(frameId);
    const passed = queue.splice(0, due.length > 0 ? batch.indexOf(due[0]!) : batch.length);
    for (const frameId of passed) this.early.delete(frameId);
  }

  private async learn(visible: readonly number[]): Promise<void> {
    const { library, scope } = this;
    if (scope.model !== null) {
      const model = await this.models.get(scope, scope.model);
      this.plan = planOf(scope, model);
      this.incomplete = model.incomplete;
    }
    const open = { ...filterOf(scope), labelled: false, excluded: 'show' } as const;
    const ids = this.plan ? selectIds(library, open) : [];
    // People work forwards, so the frames before the visible ones come last.
    const shown = new Set(ids).intersection(new Set(visible));
    const here = ids.indexOf(visible.find((id) => shown.has(id)) ?? ids[0]!);
    this.queue = [...ids.slice(here), ...ids.slice(0, here)];
  }

  private due(ids: readonly number[], plan: RefitPlan): number[] {
    return dueAmong(this.library, ids, this.scope, plan).filter((id) => !this.postponed.has(id));
  }

  private async refit(frameId: number, plan: RefitPlan): Promise<Buffer | null | undefined> {
    try {
      return await refitFrame(this.library, this.models.worker, frameId, plan);
    } catch (error) {
      if (error instanceof WorkerCrash) return null;
      if (!(error instanceof InputError)) throw error;
      this.postponed.add(frameId);
      return undefined;
    }
  }

  /** Removes what is left of earlier plans. */
  private finish(): void {
    const { library, scope, plan } = this;
    this.done = true;
    this.write(() => {
      // Refits whose base model is unknown cannot be made again, so they stay for as long as the scope has any
      // correction.
      if (scope.model !== null || checkedFrames(library, scope).length === 0)
        library.run(
          'DELETE FROM refit_plans WHERE scope_id = ? AND digest IS NOT ?',
          scope.id,
          plan?.digest ?? null,
        );
      if (!this.incomplete && this.postponed.size === 0)
        library.run('UPDATE subject_scopes SET pending = NULL WHERE id = ?', scope.id);
    });
  }

  isOutdated(): boolean {
    return followedScope(this.library, this.scope)?.pending !== this.scope.pending;
  }

  private write(change: () => void): void {
    this.library.write(() => this.isOutdated() || change());
  }
}

function pendingWithin(library: Library, { statuses, ...filter }: FrameFilter): FollowedScope[] {
  const pending = pendingScopes(library);
  // A refit changes its frame's status, so the filter's statuses cannot choose the scopes.
  const checkedOnly = filter.labelled || statuses?.every((one) => one === 'corrected' || one === 'approved');
  if (pending.length === 0 || checkedOnly) return [];
  return library.read(() => {
    const selection = new Selection(library, filter);
    const [subjects, sequences] = [selection.tally('subject'), selection.tally('sequence')];
    return pending.filter((scope) =>
      scope.subjectId === null ? sequences.has(scope.sequence) : subjects.has(scope.subjectId),
    );
  });
}

/** Finishes the refits of a selection, so that an export holds what the studio would show, whether or not one is open. */
export async function updateRefits(
  library: Library,
  filter: FrameFilter,
  { signal, onProgress }: ProgressWatcher,
): Promise<void> {
  using models = new PersonalModelCache(library);
  for (const first of pendingWithin(library, filter)) {
    let pass = new RefitPass(library, models, first);
    for (let total = 0; !pass.done;) {
      if (signal.aborted) throw new Cancelled();
      await pass.step();
      total = Math.max(total, pass.waiting!);
      onProgress({ step: 'Refitting', done: total - pass.waiting!, total });
      if (!pass.isOutdated()) continue;
      const scope = followedScope(library, first);
      if (!scope || scope.pending === null) break;
      pass = new RefitPass(library, models, scope);
    }
  }
}
