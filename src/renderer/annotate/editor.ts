import { faceOf, faceToJson } from '../../contracts/face-json.ts';
import type { FaceJson, LabelKind } from '../../contracts/library.ts';
import { messageOf } from '../../core/errors.ts';
import { clamp } from '../../core/numbers.ts';
import type { Face, Landmarks } from '../../core/records/frame.ts';
import { distance, hasPoint, pointAt, pointCount } from '../../core/shapes/shape.ts';
import type { FrameSummary } from '../api/client.ts';
import type { Overlay } from '../canvas/overlay.ts';
import type { LabelStore } from './label-store.ts';
import { Navigator } from './navigator.ts';
import { Store } from './store.ts';
import { NEUTRAL, type Tone } from './tone.ts';

/** Repeats of a command that follow each other this closely are one step. */
const BURST_MS = 800;

/** How an edit is undone: alone, with the repeats just before it, or with the edit that led to it. */
export type UndoRule = 'step' | 'burst' | 'follows';

export interface Step {
  label: string;
  undo?: UndoRule;
}

export interface Preferences {
  loupe: boolean;
  numbers: boolean;
  mesh: boolean;
  axes: boolean;
  /** Refit after each dragged point. */
  live: boolean;
  /** Corrections teach the subject's model. */
  teach: boolean;
}

export interface EditorState extends Preferences {
  faces: readonly Face[];
  /** The face that commands act on, and that `selected` and `pins` count points of. */
  active: number;
  selected: readonly number[];
  pins: readonly number[];
  /** The point last marked as missing, from which stepping through the points goes on. */
  passed?: number;
  /** The active face's points that the model is unsure of. */
  doubtful?: readonly number[];
  /** What the next press on the picture starts. */
  tool: 'points' | 'box' | 'hand';
  /** Runs and earlier versions, shown for comparison. */
  ghosts: readonly Overlay[];
  /** Shows the picture alone. */
  bare: boolean;
  tone: Tone;
  /** For new faces. */
  scheme: string;
  model: string;
  notice?: { text: string; isError: boolean };
}

/** What a person is doing to the frame on screen. */
export class Editor extends Store<EditorState> {
  readonly labels: LabelStore;
  readonly navigator: Navigator;
  /** Commands that are running or waiting. */
  backlog = 0;
  /** Counts edits, so that a slow answer can tell that it is out of date. */
  edits = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private shown: FrameSummary | undefined;
  private last: { label: string; at: number } | undefined;

  constructor(labels: LabelStore, preferences: Preferences) {
    super({
      ...preferences,
      faces: [],
      active: 0,
      selected: [],
      pins: [],
      tool: 'points',
      ghosts: [],
      bare: false,
      tone: NEUTRAL,
      scheme: 'face68',
      model: 'face68',
    });
    this.labels = labels;
    this.navigator = new Navigator(labels);
    this.navigator.subscribe(() => this.follow());
  }

  get frame(): FrameSummary | undefined {
    return this.navigator.state.frame;
  }

  /** Without the picture, points could only be placed blindly. */
  get editable(): boolean {
    return this.navigator.state.picture !== undefined;
  }

  get landmarks(): Landmarks | undefined {
    return this.state.faces[this.state.active]?.landmarks;
  }

  /** The selected points that have a place. */
  get placed(): number[] {
    const { landmarks } = this;
    return this.state.selected.filter((index) => landmarks && hasPoint(landmarks.points, index));
  }

  /** The missing point that a click would place. */
  get unplaced(): number | undefined {
    const { selected } = this.state;
    return selected.length === 1 && this.placed.length === 0 ? selected[0] : undefined;
  }

  /** Runs commands one after another, so that keys pressed quickly act on what the one before left. */
  run(command: () => unknown): void {
    this.backlog++;
    this.queue = this.queue
      .then(command)
      .catch((error: unknown) => this.set({ notice: { text: messageOf(error), isError: true } }))
      .finally(() => this.backlog--);
  }

  say(text: string): void {
    this.set({ notice: { text, isError: false } });
  }

  activate(active: number): void {
    if (active !== this.state.active) this.set({ active, selected: [], pins: [] });
  }

  commit({ label, undo }: Step, faces: readonly FaceJson[], kind: LabelKind = 'corrected'): void {
    const at = performance.now();
    const repeats = undo === 'burst' && this.last?.label === label && at - this.last.at < BURST_MS;
    this.last = { label, at };
    this.edits++;
    const { status } = this.frame!;
    if (kind === 'predicted' && status !== 'predicted' && status !== 'unlabelled')
      this.say(`This prediction replaces the ${status} label. Approve it, or undo.`);
    this.labels.save(this.frame!, {
      faces: [...faces],
      kind,
      title: label,
      joins: repeats || undo === 'follows',
    });
  }

  /** Changes the active face's points. */
  change(step: Step, edit: (landmarks: Landmarks) => Landmarks, kind?: LabelKind): void {
    const { faces, active } = this.state;
    const { landmarks } = this;
    if (!landmarks) return;
    const face = faceToJson({ ...faces[active], landmarks: edit(landmarks) });
    this.commit(step, this.frame!.faces.with(active, face), kind);
  }

  /** A point that a person has placed is right, so a refit must leave it there. */
  pin(indices: readonly number[]): void {
    this.set({ pins: [...new Set([...this.state.pins, ...indices])] });
  }

  /** Runs a change that the library works out, and shows the result. Pins that it moves are let go. */
  async changeInLibrary<Result>(change: () => Promise<Result>): Promise<Result> {
    const before = this.landmarks?.points;
    const result = await this.labels.afterSaving(change);
    this.last = undefined;
    await this.navigator.reload();
    const after = this.landmarks?.points;
    const stayed = (pin: number): boolean =>
      Boolean(before && after && distance(pointAt(before, pin), pointAt(after, pin)) === 0);
    this.set({ pins: this.state.pins.filter(stayed) });
    return result;
  }

  private follow(): void {
    const { frame, shown } = this;
    this.shown = frame;
    if (!frame) return;
    const faces = frame.faces === shown?.faces ? this.state.faces : frame.faces.map(faceOf);
    const active = clamp(this.state.active, 0, faces.length - 1);
    if (frame.id !== shown?.id) {
      this.last = undefined;
      return this.set({
        faces,
        active,
        selected: [],
        pins: [],
        passed: undefined,
        ghosts: [],
        notice: undefined,
      });
    }
    const points = faces[active]?.landmarks?.points;
    const existing = (indices: readonly number[]): readonly number[] =>
      indices.every((index) => points && index < pointCount(points)) ? indices : [];
    this.set({ faces, active, selected: existing(this.state.selected), pins: existing(this.state.pins) });
  }
}
