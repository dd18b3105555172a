import { reportIfOverdue } from '../api/connection.ts';

export interface Command {
  /** Reports its own failure. */
  run: () => Promise<void>;
  /** Whether it would change the person's work. */
  writes?: () => boolean;
}

/**
 * Runs commands one after another, so that keys pressed quickly act on what the one before left. A command that is
 * overdue holds up only the edits that were typed ahead of its answer. Any other command gives it up, and those
 * edits with it, as they were meant for a result that never came.
 */
export class CommandQueue {
  private waiting: Command[] = [];
  private running: { overdue: boolean } | undefined;
  private readonly onGiveUp: (dropped: number) => void;

  constructor(onGiveUp: (dropped: number) => void) {
    this.onGiveUp = onGiveUp;
  }

  /** Whether a command would start at once. */
  get ready(): boolean {
    return !this.running || this.running.overdue;
  }

  add(command: Command): void {
    if (this.running?.overdue) this.giveUp([command], this.waiting.length);
    else this.waiting.push(command);
    if (!this.running) void this.runNext();
  }

  private giveUp(next: Command[], dropped: number): void {
    this.onGiveUp(dropped);
    this.waiting = next;
    void this.runNext();
  }

  private async runNext(): Promise<void> {
    const command = this.waiting.shift();
    const own = { overdue: false };
    this.running = command && own;
    if (!command) return;
    await reportIfOverdue(command.run(), () => {
      own.overdue = true;
      const readOnly = this.waiting.filter(({ writes }) => !writes?.());
      if (readOnly.length > 0) this.giveUp(readOnly, this.waiting.length - readOnly.length);
    });
    if (this.running === own) void this.runNext();
  }
}
