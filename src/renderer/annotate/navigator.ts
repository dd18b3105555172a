import { QueriesObserver, type QueryObserverOptions } from '@tanstack/react-query';
import type { FrameFilter, FrameSort } from '../../contracts/library.ts';
import { api, queryClient, type FrameSummary } from '../api/client.ts';
import { pictureQuery, type Picture } from '../api/pictures.ts';
import { Store } from '../app/store.ts';
import type { EditedFrame, LabelStore } from './label-store.ts';

/** Frames on each side of the current one that are kept loaded, and that the timeline shows. */
export const TIMELINE_RADIUS = 40;
/** The frame on screen stays this long while the next picture loads, so that stepping does not flash. */
const PICTURE_WAIT_MS = 150;
const PLAYBACK_MS = 40;

interface Route {
  filter: FrameFilter;
  sort?: FrameSort;
  frameId?: number;
  frameIndex?: number;
}

interface State {
  /** The filter's frames when the screen opened. */
  ids?: readonly number[];
  /** The frame's position in `ids`. For a frame outside the filter, it is the position of the next one. */
  index: number;
  frame?: EditedFrame;
  picture?: Picture;
  pictureError?: Error;
  playing: boolean;
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function sameClip(a: FrameSummary, b: FrameSummary): boolean {
  const { datasetId, subjectId, sequence } = a;
  return datasetId === b.datasetId && subjectId === b.subjectId && sequence === b.sequence;
}

/** The frame on screen, with the labels and pictures around it loaded ahead. */
export class Navigator extends Store<State> {
  private readonly labels: LabelStore;
  private readonly pictures = new QueriesObserver(queryClient, []);
  private loadedAround = -Infinity;
  private moves = 0;
  private listing: Promise<void> | undefined;

  constructor(labels: LabelStore) {
    super({ index: 0, playing: false });
    this.labels = labels;
  }

  get place(): Pick<Route, 'frameId' | 'frameIndex'> {
    return { frameId: this.state.frame?.id, frameIndex: this.state.index };
  }

  /** Subscribes to the labels and pictures. The returned function unsubscribes. */
  connect(): () => void {
    const follow = (): void => this.show(this.state.frame?.id, this.state.index);
    const stops = [this.labels.subscribe(follow), this.pictures.subscribe(follow)];
    return () => {
      this.set({ playing: false });
      for (const stop of stops) stop();
    };
  }

  /** Resolves once a frame can be edited. Listing a large library takes a moment longer, and only stepping waits for it. */
  async open(route: Route): Promise<void> {
    const { frameId, frameIndex = 0 } = route;
    // Since the last visit, frames may have been removed or given to another subject.
    this.labels.set({ frames: new Map() });
    if (frameId) await this.labels.load([frameId]);
    if (frameId && this.labels.state.frames.has(frameId)) await this.moveTo(frameId, frameIndex);
    this.listing = this.list(route);
    // The next step reports a failure.
    if (this.state.frame) this.listing.catch(() => {});
    else await this.listing;
  }

  /** The frames to step through, once they are known. */
  async listed(): Promise<readonly number[]> {
    await this.listing;
    return this.state.ids ?? [];
  }

  /** The frame `by` places away, if it is loaded. */
  beside(by: number): FrameSummary | undefined {
    return this.labels.state.frames.get(this.state.ids?.[this.indexBeside(by)] ?? 0);
  }

  /** Resolves to false if there is no further frame. */
  async step(by: -1 | 1): Promise<boolean> {
    const ids = await this.listed();
    for (let index = this.indexBeside(by); ids[index]; index += by) {
      if (await this.goTo(index)) return true;
    }
    return false;
  }

  /** Resolves to false if there is no such frame, or if it has been removed. */
  async goTo(index: number): Promise<boolean> {
    const frameId = (await this.listed())[index];
    return frameId !== undefined && this.moveTo(frameId, index);
  }

  /** Shows any frame, even one that the filter leaves out. */
  async visit(frameId: number): Promise<void> {
    await this.listed();
    await this.locate(frameId);
  }

  /** Reads the frames around the current one again. */
  async reload(): Promise<void> {
    this.loadedAround = this.state.index;
    await this.labels.refresh(() => this.nearby());
  }

  /** Shows every frame: at 25 a second, or as fast as they decode. */
  async play(): Promise<void> {
    this.set({ playing: true });
    try {
      while (this.state.playing) {
        const due = pause(PLAYBACK_MS);
        if (!(await this.step(1))) break;
        await Promise.all([due, this.pictureLoaded()]);
      }
    } finally {
      this.set({ playing: false });
    }
  }

  /** Resolves once the current frame's picture is shown, or has failed. */
  async pictureLoaded(): Promise<void> {
    if (this.state.frame) await this.pictureOf(this.state.frame);
    this.show(this.state.frame?.id, this.state.index);
  }

  private async list({ filter, sort, frameIndex = 0 }: Route): Promise<void> {
    const ids = await api.editing.frameIds.query({ filter, sort });
    this.set({ ids });
    const frameId = this.state.frame?.id ?? ids[Math.min(frameIndex, ids.length - 1)];
    if (frameId === undefined) return;
    await this.locate(frameId);
    await this.reload();
  }

  private async locate(frameId: number): Promise<void> {
    const index = this.state.ids!.indexOf(frameId);
    await this.moveTo(frameId, index < 0 ? this.state.index : index);
  }

  private indexBeside(by: number): number {
    const { ids, index, frame } = this.state;
    return index + by - Number(by > 0 && ids?.[index] !== frame?.id);
  }

  private nearby(): number[] {
    const { ids = [], index, frame } = this.state;
    const around = ids.slice(Math.max(0, index - 2 * TIMELINE_RADIUS), index + 2 * TIMELINE_RADIUS + 1);
    return frame ? [...around, frame.id] : around;
  }

  private pictureOf(frame: FrameSummary): Promise<void> {
    return queryClient.prefetchQuery(pictureQuery(frame));
  }

  private async moveTo(frameId: number, index: number): Promise<boolean> {
    const { labels, state } = this;
    const move = ++this.moves;
    if (!labels.state.frames.has(frameId)) await labels.load([frameId]);
    const frame = labels.state.frames.get(frameId);
    if (!frame || move !== this.moves) return Boolean(frame);
    const direction = index < state.index ? -1 : 1;
    this.prefetchPictures(frame, index, direction);
    await Promise.race([this.pictureOf(frame), pause(PICTURE_WAIT_MS)]);
    if (move !== this.moves) return true;
    this.show(frameId, index, frame);
    if (this.state.ids && Math.abs(index - this.loadedAround) > TIMELINE_RADIUS / 2) {
      // A failure shows as the window's lost connection, and the next step tries again.
      this.reload().then(
        () => move === this.moves && this.prefetchPictures(frame, index, direction),
        () => (this.loadedAround = -Infinity),
      );
    }
    return true;
  }

  /** Loads two pictures ahead. The one behind is only kept, since a video decodes slowly backwards. */
  private prefetchPictures(frame: FrameSummary, index: number, direction: -1 | 1): void {
    const queries = [1, 2, -1].flatMap((by) => {
      const other = this.labels.state.frames.get(this.state.ids?.[index + by * direction] ?? 0);
      return other ? { ...pictureQuery(other), enabled: by > 0 } : [];
    });
    this.pictures.setQueries([pictureQuery(frame), ...queries] as QueryObserverOptions[]);
  }

  private show(frameId: number | undefined, index: number, known = this.state.frame): void {
    const frame = this.labels.state.frames.get(frameId ?? 0) ?? known;
    if (!frame) return;
    const old = this.state;
    const same = frame.id === old.frame?.id;
    const query = queryClient.getQueryState<Picture>(pictureQuery(frame).queryKey);
    const picture = query?.data ?? (same ? old.picture : undefined);
    const pictureError = query?.error ?? undefined;
    if (
      frame === old.frame &&
      index === old.index &&
      picture === old.picture &&
      pictureError === old.pictureError
    )
      return;
    this.set({ frame, index, picture, pictureError });
    if (same && frame.changed !== old.frame?.changed) this.prefetchPictures(frame, index, 1);
  }
}
