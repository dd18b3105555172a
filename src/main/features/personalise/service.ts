import { setImmediate } from 'node:timers/promises';
import type { AnnotatedFrame } from '../../../contracts/annotate.ts';
import { messageOf } from '../../../core/errors.ts';
import { frameById, namedFrame, type NamedFrame } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { PersonalModelCache } from './personal-model-cache.ts';
import { RefitPass } from './refit-pass.ts';
import {
  countRefits,
  followedScope,
  followScope,
  learnsFromCorrections,
  pendingScopes,
  scopeOf,
} from './scope.ts';

/** How soon another process's change is noticed. */
const WATCH_MS = 500;

export interface PersonalisationStatus {
  /** The name of the subject, or of the sequence. */
  name: string;
  subjectId: number | null;
  /** The number of corrected and approved frames, from which `corrections` were chosen. */
  checked: number;
  corrections: (NamedFrame & { refusal: string | null })[];
  /** The model has learnt something that its base has not. */
  keepable: boolean;
  refitted: number;
  /** Frames that are still to be looked at; 0 only when the refits are up to date. */
  waiting: number;
  fault: string | null;
}

/**
 * Keeps refits in step with the labels while the studio runs. When a correction is withdrawn, triggers delete its
 * refits at once and mark its scope as pending. This service works through the pending scopes.
 */
export class PersonalisationService {
  readonly models: PersonalModelCache;
  private readonly library: Library;
  private readonly timer = setInterval(() => this.wake(), WATCH_MS).unref();
  /** The passes, by scope id. One that has ended stays for as long as its scope is pending, so that it is not repeated. */
  private passes = new Map<number, { pass: RefitPass; fault?: string }>();
  /** The frames that Annotate shows, which are refitted first. */
  private shown: { scopeId?: number; frameIds: number[] } = { frameIds: [] };
  private running: Promise<void> | undefined;
  private closed = false;

  constructor(library: Library) {
    this.library = library;
    this.models = new PersonalModelCache(library);
  }

  /** Annotate shows a frame. Its subject is followed from now on, with this base model. */
  open({ frameId, model, visible }: AnnotatedFrame): void {
    const { library, models } = this;
    const scope = scopeOf(frameById(library, frameId));
    if (!scope) return;
    followScope(library, scope, model);
    const { id } = followedScope(library, scope)!;
    if (this.passes.get(id)?.pass.done) this.passes.delete(id);
    this.shown = { scopeId: id, frameIds: visible };
    // The model is prepared before a person waits for a suggestion. A failure is ignored, since the suggestion reports
    // it.
    if (learnsFromCorrections(library))
      Promise.all([models.warmUp(model), models.get(scope, model, frameId)]).catch(() => {});
    this.wake();
  }

  /** Answers once the model has learnt. Null for a frame that belongs to no subject or sequence. */
  async status({ frameId, model }: Omit<AnnotatedFrame, 'visible'>): Promise<PersonalisationStatus | null> {
    const { library } = this;
    const frame = frameById(library, frameId);
    const scope = scopeOf(frame);
    if (!scope) return null;
    const { checked, corrections, params } = await this.models.get(scope, model);
    const followed = followedScope(library, scope);
    const work = followed && this.currentPasses().get(followed.id);
    return {
      name: frame.subject ?? frame.sequence!,
      subjectId: scope.subjectId,
      checked,
      corrections: corrections.map(({ frameId: id, refusal }) => ({ ...namedFrame(library, id), refusal })),
      keepable: params.personals !== undefined,
      refitted: followed ? countRefits(library, followed) : 0,
      waiting: work && !work.pass.done ? Math.max(1, work.pass.waiting ?? 0) : 0,
      fault: work?.fault ?? null,
    };
  }

  /** Starts work at once, without waiting for the timer. */
  wake(): void {
    // A library that cannot be read is reported by every request, and the next look tries again.
    if (!this.closed)
      this.running ??= this.workThrough()
        .catch(() => {})
        .finally(() => (this.running = undefined));
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.timer);
    this.models[Symbol.dispose]();
    await this.running;
  }

  private currentPasses(): typeof this.passes {
    const { library, models, passes } = this;
    const entries = pendingScopes(library).map((scope) => {
      const work = passes.get(scope.id);
      const current = work?.pass.scope.pending === scope.pending && work.pass.scope.model === scope.model;
      return [scope.id, current ? work : { pass: new RefitPass(library, models, scope) }] as const;
    });
    return (this.passes = new Map(entries));
  }

  private async workThrough(): Promise<void> {
    while (!this.closed) {
      const { shown } = this;
      const unfinished = [...this.currentPasses().values()].filter(({ pass }) => !pass.done);
      const work = unfinished.find(({ pass }) => pass.scope.id === shown.scopeId) ?? unfinished[0];
      if (!work) return;
      try {
        await work.pass.step(shown.frameIds, () => this.shown !== shown);
      } catch (error) {
        work.pass.done = true;
        work.fault = messageOf(error);
      }
      await setImmediate();
    }
  }
}
