import { notifications } from '@mantine/notifications';
import { edit as validEdit, type Edit, type KnownFrame } from '../../contracts/annotate.ts';
import type { FaceJson } from '../../contracts/library.ts';
import { measuresStamp } from '../../contracts/measure-jobs.ts';
import { api, type Outputs } from '../api/client.ts';
import { reportIfOverdue } from '../api/connection.ts';
import { frameName } from '../app/format.ts';
import { Store } from '../app/store.ts';
import { EditQueue } from './edit-queue.ts';

export type EditedFrame = Outputs['editing']['frames'][number] & {
  /** The token of the edit that it shows, until the library confirms that. */
  unsaved?: string;
};

export type Change = Pick<
  Edit,
  'faces' | 'kind' | 'title' | 'joins' | 'pins' | 'pinsOnly' | 'partlyCorrected'
>;

interface State {
  /** The frames as the library has them, with the unsaved edits applied. */
  frames: ReadonlyMap<number, EditedFrame>;
  /** Counts this window's changes to the library. */
  writes: number;
}

function warn(message: string): string {
  return notifications.show({ color: 'orange', message, autoClose: false });
}

/** As in the library, a pin is kept for as long as its point does not move. */
function unmovedPins({ faces, pins }: EditedFrame, { landmarks }: FaceJson): number[] {
  const stays = (face: number, i: number): boolean =>
    faces[face]?.landmarks?.points[i] === landmarks?.points[i];
  return pins.flatMap((points, face) =>
    points.filter((point) => stays(face, 2 * point) && stays(face, 2 * point + 1)),
  );
}

function withEdit(frame: EditedFrame, edit: Edit): EditedFrame {
  const { frameId, faces, kind, pins, token, partlyCorrected = false } = edit;
  if (frameId !== frame.id) return frame;
  return {
    ...frame,
    faces,
    pins: pins ?? faces.map((face) => unmovedPins(frame, face)),
    status: kind,
    partlyCorrected,
    refitId: null,
    unsaved: token,
  };
}

/** The labels of the loaded frames. An edit shows at once, and is saved even after Annotate has closed. */
export class LabelStore extends Store<State> {
  readonly unsaved: EditQueue;
  /** Whether `afterSaving` is running a change. */
  private changing = false;

  constructor(libraryDir: string) {
    super({ frames: new Map(), writes: 0 });
    const unsaved = new EditQueue(localStorage, libraryDir, (edit) => this.deliver(edit));
    this.unsaved = unsaved;
    addEventListener('storage', () => unsaved.readStorage());
    addEventListener('beforeunload', (event) => unsaved.state.pending.length > 0 && event.preventDefault());
    void unsaved.send();
  }

  /** Brings the `wanted` frames up to date, and forgets all others. Only changes are sent, so it is cheap to repeat. */
  async refresh(wanted: () => number[]): Promise<void> {
    const known = [...this.state.frames.values()]
      .filter(({ unsaved }) => !unsaved)
      .map(({ id, labelId, refitId, changed, measurements }) => ({
        id,
        labelId,
        refitId,
        changed,
        measuresStamp: measuresStamp(measurements),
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
    const stale = writes !== this.state.writes;
    const frames = new Map(this.state.frames);
    for (const frame of loaded) {
      if (!stale || !frames.has(frame.id))
        frames.set(frame.id, this.unsaved.state.pending.reduce(withEdit, frame));
    }
    this.set({ frames });
  }

  /** Throws for an edit that the library would refuse, as that would hold up all later ones. */
  save(frame: EditedFrame, change: Change): void {
    this.requireIdle();
    const { id: frameId, labelId: basedOn, unsaved: after } = frame;
    const edit = validEdit.parse({ ...change, frameId, basedOn, after, token: crypto.randomUUID() });
    this.unsaved.add(edit);
    this.set({ frames: new Map(this.state.frames).set(frame.id, withEdit(frame, edit)) });
  }

  /** Resolves once the library has all edits. */
  async saved(): Promise<void> {
    await this.unsaved.send();
    if (this.unsaved.state.error) throw new Error('That has to wait until your earlier edits are saved.');
  }

  /** Runs a change that the backend computes. Earlier edits are saved first, and new ones are refused until it ends. */
  async afterSaving<Result>(change: () => Promise<Result>): Promise<Result> {
    await this.saved();
    this.requireIdle();
    this.changing = true;
    try {
      return await change();
    } finally {
      this.changing = false;
      this.set({ writes: this.state.writes + 1 });
    }
  }

  /** Shows a notification about unsaved edits, to replace Annotate's own warning when it closes. */
  warnOfUnsaved(): void {
    const { unsaved } = this;
    if (!unsaved.state.error) return;
    const id = warn(
      'Some of your edits are not saved yet. Lineament keeps trying, and Annotate shows the reason.',
    );
    const stop = unsaved.subscribe(() => {
      if (unsaved.state.pending.length > 0) return;
      notifications.hide(id);
      stop();
    });
  }

  async discard(): Promise<void> {
    const { pending } = this.unsaved.state;
    this.unsaved.remove(pending);
    await this.load([...new Set(pending.map(({ frameId }) => frameId))]);
  }

  private requireIdle(): void {
    if (this.changing) throw new Error('That has to wait until Lineament has finished your last command.');
  }

  private async deliver(edit: Edit): Promise<void> {
    const { frame, labelId } = await reportIfOverdue(api.editing.save.mutate(edit));
    const later = this.unsaved.state.pending.filter(
      ({ frameId, token }) => frameId === edit.frameId && token !== edit.token,
    );
    const frames = new Map(this.state.frames);
    if (frame) frames.set(frame.id, later.reduce(withEdit, frame));
    else frames.delete(edit.frameId);
    this.set({ frames, writes: this.state.writes + 1 });
    if (labelId || later.length > 0) return;
    if (!frame) warn('A frame that you edited has been removed from the library.');
    else
      warn(
        `${frameName(frame)} was changed elsewhere while you edited it. That change stays${edit.pinsOnly ? '' : '; yours is in the frame’s history, to restore if you want it'}.`,
      );
  }
}

let shared: LabelStore | undefined;

/** A page shows one library for as long as it lives. The first call sends the edits that an earlier page left. */
export function labelStore(libraryDir: string): LabelStore {
  return (shared ??= new LabelStore(libraryDir));
}
