import { z } from 'zod';
import { edit as validEdit, type Edit } from '../../contracts/annotate.ts';
import { messageOf } from '../../core/errors.ts';
import { Store } from '../app/store.ts';

const RETRY_MS = 1500;

const queuedEdit = validEdit.extend({ order: z.number() });
type QueuedEdit = z.infer<typeof queuedEdit>;

interface State {
  /** The oldest comes first, and is the one being sent. */
  pending: readonly QueuedEdit[];
  /** Why the last attempt to save failed. */
  error: string | undefined;
}

/**
 * The edits that the library has not confirmed yet, which are sent in order until it has. Each is written once, under
 * a key of its own, to a storage that all of the library's windows share. So any window can send any edit, and none
 * can bring back one that another has saved. The library recognises a repeated edit by its token.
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
    const pending = this.sync();
    const last = pending.at(-1);
    // A held key makes edits faster than they are sent, and only its latest matters.
    const replaces = edit.joins && pending.length > 1 && last?.token === edit.after && !last?.pinsOnly;
    const inherited = replaces && { joins: last!.joins, after: last!.after, title: last!.title };
    const queued = { ...edit, ...inherited, order: (last?.order ?? 0) + 1 };
    try {
      this.storage.setItem(this.prefix + edit.token, JSON.stringify(queued));
    } catch {
      // The edit stays in memory, and the browser asks before the page is left.
      this.unstored.add(edit.token);
    }
    this.set({ pending: [...pending, queued] });
    if (replaces) this.remove([last!]);
    void this.send();
  }

  /** Picks up what other windows have added or saved, and gives them a moment to send their own edits. */
  readStorage(): void {
    this.sync();
    this.sendLater();
  }

  /** Resolves once all edits are saved, or one has failed. */
  send(): Promise<void> {
    clearTimeout(this.retry);
    return (this.sending ??= Promise.resolve().then(() => this.sendAll()));
  }

  remove(edits: readonly Edit[]): void {
    for (const { token } of edits) {
      this.storage.removeItem(this.prefix + token);
      this.unstored.delete(token);
    }
    this.sync();
  }

  /**
   * Brings the queue in line with the storage. The storage event comes too late to rely on: without this, a window
   * could replace an edit that another is sending, or send one that another has replaced.
   */
  private sync(error = this.state.error): readonly QueuedEdit[] {
    const known = new Map(this.state.pending.map((edit) => [this.prefix + edit.token, edit]));
    const pending = Object.keys(this.storage)
      .filter((key) => key.startsWith(this.prefix))
      .flatMap((key) => known.get(key) ?? this.read(key, queuedEdit) ?? [])
      .concat(this.state.pending.filter(({ token }) => this.unstored.has(token)))
      .sort((a, b) => a.order - b.order);
    this.set({ pending, error: pending.length > 0 ? error : undefined });
    return pending;
  }

  /** An item that cannot be read is passed over, so that it holds up neither the window nor the other edits. */
  private read<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
    try {
      return schema.parse(JSON.parse(this.storage.getItem(key)!));
    } catch {
      return undefined;
    }
  }

  /** Version 0.1.0 kept its unsaved edits in one list, where each builds on the frame's edit before it. */
  private migrateList(key: string): void {
    const latest = new Map<number, string>();
    for (const edit of this.read(key, z.array(validEdit)) ?? []) {
      this.add({ ...edit, after: latest.get(edit.frameId) });
      latest.set(edit.frameId, edit.token);
    }
    this.storage.removeItem(key);
  }

  private sendLater(): void {
    clearTimeout(this.retry);
    if (this.state.pending.length > 0) this.retry = setTimeout(() => void this.send(), RETRY_MS);
  }

  private async sendAll(): Promise<void> {
    try {
      for (let [edit] = this.sync(); edit; [edit] = this.state.pending) {
        await this.deliver(edit);
        this.set({ error: undefined });
        this.remove([edit]);
      }
    } catch (error) {
      this.sync(messageOf(error));
      this.sendLater();
    }
    this.sending = undefined;
  }
}
