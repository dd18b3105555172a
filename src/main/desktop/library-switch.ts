import pLimit from 'p-limit';
import { openBackend, type Backend } from '../api/backend.ts';

export interface LibraryWindow {
  /** False if the user keeps it open. */
  close: () => Promise<boolean>;
}

type Show = (dir: string) => Promise<LibraryWindow>;

/**
 * The one open library. Its window is gone before another library takes its place, so that an edit which
 * the page is still sending can never reach the wrong one.
 */
export class LibrarySwitch {
  private readonly show: Show;
  private readonly inTurn = pLimit(1);
  private current: { dir: string; backend: Backend; window?: LibraryWindow } | undefined;

  constructor(show: Show) {
    this.show = show;
  }

  /** While the library is being switched, having no window is no reason to quit. */
  get busy(): boolean {
    return this.inTurn.activeCount + this.inTurn.pendingCount > 0;
  }

  async fetch(request: Request): Promise<Response> {
    return this.current?.backend.fetch(request) ?? new Response('No library is open.', { status: 503 });
  }

  /** If `dir` cannot be opened this rejects, and the present library stays. */
  open(dir: string): Promise<void> {
    return this.inTurn(async () => {
      if (dir === this.current?.dir) return;
      const backend = openBackend(dir);
      if ((await this.current?.window?.close()) === false) return backend.close();
      try {
        await this.release();
      } finally {
        this.current = { dir, backend };
        this.current.window = await this.show(dir);
      }
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.release());
  }

  private async release(): Promise<void> {
    const backend = this.current?.backend;
    this.current = undefined;
    await backend?.close();
  }
}
