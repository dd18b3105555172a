import { notifications } from '@mantine/notifications';
import type { Edit, KnownFrame } from '../../contracts/editing.ts';
import { messageOf } from '../../core/errors.ts';
import { poseStamp } from '../../contracts/stored-pose.ts';
import { api, type FrameSummary } from '../api/client.ts';
import { frameName } from '../app/format.ts';
import { Store } from './store.ts';

const RETRY_MS = 1500;

interface State {
  /** As the library has them, with the pending edits on top. */
  frames: ReadonlyMap<number, FrameSummary>;
  /** Oldest first; the first is the one being sent. */
  pending: readonly Edit[];
  /** Why the last try to save failed. */
  fault: string | undefined;
  /** Counts this window's changes to the library. */
  writes: number;
}

function warn(message: string): string {
  return notifications.show({ color: 'orange', message, autoClose: false });
}

/** Shows an edit at once and saves it in order, trying until it is stored. It outlives the screen. */
export class LabelStore extends Store<State> {
  private readonly storageKey: string;
  private sending: Promise<void> | undefined;
  private retry: number | undefined;

  constructor(libraryDir: string) {
    super({ frames: new Map(), pending: [], fault: undefined, writes: 0 });
    this.storageKey = `unsaved:${libraryDir}`;
    this.set({ pending: JSON.parse(localStorage.getItem(this.storageKey) ?? '[]') as Edit[] });
    addEventListener('beforeunload', (event) => this.state.pending.length > 0 && event.preventDefault());
    this.send();
  }

  /** Brings the `wanted` frames up to date, and forgets all others. Only news travels, so it is cheap to repeat. */
  async refresh(wanted: () => number[]): Promise<void> {
    const known = [...this.state.frames.values()].map(({ id, labelId, refitId, changed, poses }) => ({
      id,
      labelId,
      refitId,
      changed,
      poseStamp: poseStamp(poses),
    }));
    await this.load(wanted(), known);
    const kept = new Set(wanted());
    const frames = new Map([...this.state.frames].filter(([id]) => kept.has(id)));
    if (frames.size < this.state.frames.size) this.set({ frames });
  }

  async load(frameIds: number[], known: KnownFrame[] = []): Promise<void> {
    const { writes } = this.state;
    const loaded = await api.editing.frames.query({ frameIds, known });
    if (loaded.length === 0) return;
    // The answer may be older than a change that was made while it was on its way.
    const overtaken = writes !== this.state.writes;
    const frames = new Map(this.state.frames);
    for (const frame of loaded) {
      if (!overtaken || !frames.has(frame.id)) frames.set(frame.id, withEdits(frame, this.state.pending));
    }
    this.set({ frames });
  }

  save(frame: FrameSummary, change: Pick<Edit, 'faces' | 'kind' | 'title' | 'joins'>): void {
    let { pending } = this.state;
    const last = pending.findLast(({ frameId }) => frameId === frame.id);
    const basedOn = last ? last.basedOn : frame.labelId;
    const edit = { ...change, frameId: frame.id, basedOn, token: crypto.randomUUID() };
    // A held key makes edits faster than they are sent, and only its latest matters.
    if (edit.joins && pending.length > 1 && last && last === pending.at(-1)) {
      pending = pending.with(-1, { ...edit, joins: last.joins });
    } else pending = [...pending, edit];
    this.set({ pending, frames: new Map(this.state.frames).set(frame.id, withEdits(frame, pending)) });
    this.keepUnsaved();
    this.send();
  }

  /** Runs a change that the library works out itself, after the edits that came before it. */
  async afterSaving<Result>(change: () => Promise<Result>): Promise<Result> {
    await this.sending;
    if (this.state.fault) throw new Error('That has to wait until your earlier edits are saved.');
    const result = await change();
    this.set({ writes: this.state.writes + 1 });
    return result;
  }

  send(): void {
    clearTimeout(this.retry);
    this.sending ??= this.sendAll().finally(() => (this.sending = undefined));
  }

  /** For when the screen closes, taking its own warning with it. */
  warnOfUnsaved(): void {
    if (!this.state.fault) return;
    const id = warn('Some of your edits are not saved yet. Lineament keeps trying; Annotate shows why.');
    const stop = this.subscribe(() => {
      if (this.state.pending.length > 0) return;
      notifications.hide(id);
      stop();
    });
  }

  async discard(): Promise<void> {
    await this.sending;
    const frameIds = this.state.pending.map(({ frameId }) => frameId);
    this.set({ pending: [], fault: undefined });
    localStorage.removeItem(this.storageKey);
    await this.load([...new Set(frameIds)]);
  }

  private async sendAll(): Promise<void> {
    try {
      while (this.state.pending[0]) await this.sendFirst(this.state.pending[0]);
    } catch (error) {
      this.set({ fault: messageOf(error) });
      this.retry = window.setTimeout(() => this.send(), RETRY_MS);
      this.keepUnsaved();
    }
  }

  private async sendFirst(edit: Edit): Promise<void> {
    const { frame, labelId } = await api.editing.save.mutate(edit);
    const pending = this.state.pending
      .slice(1)
      .map((later) => (later.frameId === edit.frameId && labelId ? { ...later, basedOn: labelId } : later));
    const frames = new Map(this.state.frames);
    if (frame) frames.set(frame.id, withEdits(frame, pending));
    this.set({ pending, frames, fault: undefined, writes: this.state.writes + 1 });
    this.keepUnsaved();
    if (labelId || pending.some(({ frameId }) => frameId === edit.frameId)) return;
    warn(
      frame
        ? `${frameName(frame)} was changed elsewhere while you edited it. That change stays; yours is in the frame’s history, to restore if you want it.`
        : 'A frame that you edited has been removed from the library.',
    );
  }

  /** From a failure until the last edit is stored, the edits are kept where a reload finds them. */
  private keepUnsaved(): void {
    const { pending, fault } = this.state;
    if (pending.length === 0) return localStorage.removeItem(this.storageKey);
    if (!fault && !localStorage.getItem(this.storageKey)) return;
    try {
      localStorage.setItem(this.storageKey, JSON.stringify(pending));
    } catch {
      // The browser's storage is full too. They are still in memory, and leaving the page asks first.
    }
  }
}

function withEdits(frame: FrameSummary, pending: readonly Edit[]): FrameSummary {
  const last = pending.findLast(({ frameId }) => frameId === frame.id);
  return last ? { ...frame, faces: last.faces, status: last.kind, refitId: null } : frame;
}

let shared: LabelStore | undefined;

/** A page shows one library for as long as it lives. */
export function labelStore(libraryDir: string): LabelStore {
  return (shared ??= new LabelStore(libraryDir));
}
