import { reportIfOverdue } from '../api/connection.ts';
import { Store } from '../app/store.ts';

export interface Command {
  /** It must report its own failure, and never reject. */
  run: () => Promise<void>;
  /** Whether it would change a label. */
  writes?: () => boolean;
}

/**
 * Runs commands one after another, so that keys pressed quickly act on the result of the command before. Once a
 * command is overdue, only the edits that are already queued keep waiting for it. Any other command abandons it and
 * drops those edits, because they were meant for a result that never came.
 */
export class CommandQueue extends Store<{ running?: { overdue: boolean } }> {
  private waiting: Command[] = [];
  private readonly onAbandon: (dropped: number) => void;

  constructor(onAbandon: (dropped: number) => void) {
    super({});
    this.onAbandon = onAbandon;
  }

  /** Whether a command would start at once. */
  get ready(): boolean {
    return this.state.running?.overdue ?? true;
  }

  add(command: Command): void {
    if (this.state.running?.overdue) this.abandon([command], this.waiting.length);
    else this.waiting.push(command);
    if (!this.state.running) void this.runNext();
  }

  private abandon(next: Command[], dropped: number): void {
    this.onAbandon(dropped);
    this.waiting = next;
    void this.runNext();
  }

  private async runNext(): Promise<void> {
    const command = this.waiting.shift();
    const own = { overdue: false };
    this.set({ running: command && own });
    if (!command) return;
    await reportIfOverdue(command.run(), () => {
      own.overdue = true;
      const readOnly = this.waiting.filter(({ writes }) => !writes?.());
      if (readOnly.length > 0) this.abandon(readOnly, this.waiting.length - readOnly.length);
    });
    if (this.state.running === own) void this.runNext();
  }
}
