import type { Edit } from '../../contracts/annotate.ts';
import { messageOf } from '../../core/errors.ts';
import { Store } from '../app/store.ts';

const RETRY_MS = 1500;

export interface QueuedEdit extends Edit {
  order: number;
}

interface State {
  /** Oldest first; the first is the one being sent. */
  pending: readonly QueuedEdit[];
  /** Why the last try to save failed. */
  error: string | undefined;
}

/**
 * The edits that the library has not confirmed, sent in order until it has. Each is kept under a key of its own in a
 * storage that all of the library's windows share, and is never written twice. So any window can send any edit, and
 * none can bring back one that another has saved. The library knows an edit that arrives again by its token.
 */
export class EditQueue extends Store<State> {
  private readonly storage: Storage;
  private readonly prefix: string;
  private readonly deliver: (edit: Edit) => Promise<void>;
  /** The tokens of edits that the storage had no room for. */
  private readonly unstored = new Set<string>();
  private sending: Promise<void> | undefined;
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(storage: Storage, libraryDir: string, deliver: (edit: Edit) => Promise<void>) {
    super({ pending: [], error: undefined });
    this.storage = storage;
    this.prefix = `unsaved:${JSON.stringify(libraryDir)}:`;
    this.deliver = deliver;
    this.readStorage();
    this.migrateList(`unsaved:${libraryDir}`);
  }

  add(edit: Edit): void {
    const { pending } = this.state;
    const last = pending.at(-1);
    // A held key makes edits faster than they are sent, and only its latest matters.
    const replaces = edit.joins && pending.length > 1 && last?.token === edit.after && !last?.pinsOnly;
    const inherited = replaces && { joins: last!.joins, after: last!.after, title: last!.title };
    const queued = { ...edit, ...inherited, order: (last?.order ?? 0) + 1 };
    try {
      this.storage.setItem(this.prefix + edit.token, JSON.stringify(queued));
    } catch {
      // It is still in memory, and leaving the page asks first.
      this.unstored.add(edit.token);
    }
    this.set({ pending: [...pending, queued] });
    if (replaces) this.remove([last!]);
    void this.send();
  }

  /** Takes in what other windows have added or saved. They get a moment to send their own edits. */
  readStorage(): void {
    const stored = Object.keys(this.storage)
      .filter((key) => key.startsWith(this.prefix))
      .flatMap((key) => (JSON.parse(this.storage.getItem(key) ?? 'null') as QueuedEdit | null) ?? []);
    const own = this.state.pending.filter(({ token }) => this.unstored.has(token));
    this.show([...stored, ...own].sort((a, b) => a.order - b.order));
    this.sendLater();
  }

  /** Resolves once all edits are saved, or one has failed. */
  send(): Promise<void> {
    clearTimeout(this.retry);
    return (this.sending ??= Promise.resolve().then(() => this.sendAll()));
  }

  remove(edits: readonly Edit[]): void {
    const tokens = new Set(edits.map(({ token }) => token));
    for (const token of tokens) {
      this.storage.removeItem(this.prefix + token);
      this.unstored.delete(token);
    }
    this.show(this.state.pending.filter(({ token }) => !tokens.has(token)));
  }

  /** Version 0.1.0 kept its unsaved edits in one list, each on top of the frame's one before it. */
  private migrateList(key: string): void {
    const edits = JSON.parse(this.storage.getItem(key) ?? '[]') as Edit[];
    const latest = new Map<number, string>();
    for (const edit of edits) {
      this.add({ ...edit, after: latest.get(edit.frameId) });
      latest.set(edit.frameId, edit.token);
    }
    this.storage.removeItem(key);
  }

  private show(pending: readonly QueuedEdit[], failure = this.state.error): void {
    this.set({ pending, error: pending.length > 0 ? failure : undefined });
  }

  private sendLater(): void {
    clearTimeout(this.retry);
    if (this.state.pending.length > 0) this.retry = setTimeout(() => void this.send(), RETRY_MS);
  }

  private async sendAll(): Promise<void> {
    try {
      for (let [edit] = this.state.pending; edit; [edit] = this.state.pending) {
        await this.deliver(edit);
        this.set({ error: undefined });
        this.remove([edit]);
      }
    } catch (error) {
      this.show(this.state.pending, messageOf(error));
      this.sendLater();
    }
    this.sending = undefined;
  }
}
