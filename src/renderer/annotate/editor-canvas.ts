import Konva from 'konva';
import { transformPoint } from '../../core/shapes/affine.ts';
import { distance, pointAt, intersectionArea, type Box, type Point } from '../../core/shapes/shape.ts';
import type { FrameSummary } from '../api/client.ts';
import { Store } from '../app/store.ts';
import { drawPicture, overlayBox, screenContext, squareContext } from '../canvas/overlay.ts';
import {
  faceOnScreen,
  fitView,
  framedView,
  fromScreen,
  panView,
  pointerIn,
  screenCentre,
  stageAttributes,
  toScreen,
  viewWith,
  wheelZoom,
  zoomView,
  type Framing,
  type Viewport,
} from '../canvas/viewport.ts';
import { drawPose } from '../measures/pose/readings.ts';
import { drawEditingAids, drawFaces, type Scene } from './draw.ts';
import type { Editor } from './editor.ts';
import { beginGesture, pan, type Draft, type Gesture } from './gestures.ts';
import { boxBetween, contains, targetAt, type Target } from './hit-test.ts';
import { applyAdjustment } from './image-adjustment.ts';
import { sameClip } from './navigator.ts';

/** A press that moves fewer screen pixels than this is a click, and changes no label. */
const DRAG_THRESHOLD = 2;
const LOUPE_SIDE = 160;
const LOUPE_ZOOM = 3;

const CURSORS: Record<Target['kind'], string> = {
  point: 'crosshair',
  part: 'move',
  move: 'move',
  face: 'pointer',
  scale: 'nwse-resize',
  rotate: 'alias',
};

interface Press {
  gesture: Gesture;
  from: Point<'screen'>;
  target?: Target;
  /** The face being dragged, as `heldFace` names it. */
  face?: string;
  draft?: Draft;
  /** It is the second of a double-click, which must not place a second point. */
  repeated?: boolean;
}

function heldFace({ state, landmarks }: Editor): string {
  return `${state.active} of ${state.faces.length} in ${landmarks?.scheme}`;
}

/**
 * Annotate's canvas. For speed it draws without React, and keeps the picture on a layer that a drag never redraws.
 * Its state is the zoom, which the toolbar shows.
 */
export class EditorCanvas extends Store<{ percent: number }> {
  private readonly editor: Editor;
  private readonly pictureLayer = new Konva.Layer({ listening: false });
  private readonly landmarkLayer = new Konva.Layer({ listening: false });
  private stage: Konva.Stage | undefined;
  private loupe: HTMLCanvasElement | undefined;
  private view: Viewport = { scale: 1, aspect: 1, origin: { x: 0, y: 0 } };
  private framing: Framing;
  private framed: FrameSummary | undefined;
  /** The last automatic view, and the number of edits at that time. */
  private fitted: { view: Viewport; edits: number } | undefined;
  private drawn: unknown[] = [];
  private pointer: Point<'screen'> | undefined;
  private press: Press | undefined;
  /** Where on the page the canvas begins, while a button is down. */
  private pressedTop = 0;

  constructor(editor: Editor, framing: Framing) {
    super({ percent: 100 });
    this.editor = editor;
    this.framing = framing;
    const picture = (context: Konva.Context): void => {
      const { picture: shown } = editor.navigator.state;
      if (!shown) return;
      drawPicture(screenContext(context), this.view, shown);
      applyAdjustment(context._context, editor.state.adjustment);
    };
    this.pictureLayer.add(new Konva.Shape({ sceneFunc: picture }));
    this.landmarkLayer.add(
      new Konva.Shape({ sceneFunc: (context) => this.stage && this.drawLandmarks(screenContext(context)) }),
    );
  }

  /** The area that is on screen. */
  get visible(): Box<'stored'> {
    const { width, height } = this.stage!.size();
    return boxBetween(fromScreen(this.view, { x: 0, y: 0 }), fromScreen(this.view, { x: width, y: height }));
  }

  get dragging(): boolean {
    return this.press !== undefined;
  }

  /** Shows the editor in `container`. The returned function removes it. */
  mount(container: HTMLDivElement, loupe: HTMLCanvasElement): () => void {
    const stage = new Konva.Stage({
      container,
      width: container.clientWidth,
      height: container.clientHeight,
    });
    this.stage = stage.add(this.pictureLayer, this.landmarkLayer);
    this.loupe = loupe;
    const mounted = new AbortController();
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      listener: (event: HTMLElementEventMap[Name]) => void,
    ): void => container.addEventListener(name, listener, { signal: mounted.signal, passive: false });
    on('pointerdown', (event) => this.onPointerDown(event));
    // Only mouse events count clicks.
    on('mousedown', ({ detail }) => this.press && (this.press.repeated = detail > 1));
    on('pointermove', (event) => this.onPointerMove(event));
    on('pointerup', () => void this.editor.attempt(() => this.onPointerUp()));
    on('pointercancel', () => this.cancel());
    on('pointerleave', () => this.setPointer(undefined));
    on('contextmenu', (event) => event.preventDefault());
    on('wheel', (event) => {
      event.preventDefault();
      if (!this.press?.draft?.view)
        this.show(wheelZoom(this.view, pointerIn(this.stage!.container(), event), event.deltaY));
    });
    const resizes = new ResizeObserver(() => this.resize(container));
    resizes.observe(container);
    const unsubscribe = this.editor.subscribe(() => this.update());
    this.update();
    return () => {
      mounted.abort();
      resizes.disconnect();
      unsubscribe();
      stage.removeChildren().destroy();
      this.stage = this.framed = undefined;
    };
  }

  fit(framing = this.framing): void {
    const { state, navigator } = this.editor;
    this.framing = framing;
    this.show(
      framedView(
        framing,
        navigator.state.picture,
        state.faces.flatMap((face) => overlayBox(face) ?? []),
        this.stage!.size(),
      ),
    );
    this.fitted = { view: this.view, edits: this.editor.edits };
  }

  zoom(factor: number): void {
    this.show(zoomView(this.view, screenCentre(this.stage!.size()), factor));
  }

  zoomTo(box: Box<'stored'>): void {
    const view = fitView(box, this.stage!.size(), 0.6, this.view.aspect);
    // A single point has no size to fill the screen with.
    const scale = box.width + box.height > 0 ? view.scale : 3 * this.view.scale;
    this.show(view);
    this.zoom(scale / view.scale);
  }

  /** Pans to a point that is off the screen. */
  reveal(point: Point<'stored'>): void {
    if (Number.isNaN(point.x) || contains(this.visible, point)) return;
    this.show(viewWith(this.view, point, screenCentre(this.stage!.size())));
  }

  /** Ends a drag, leaving the points as they were. */
  cancel(): void {
    this.press = undefined;
    this.landmarkLayer.batchDraw();
  }

  private show(view: Viewport): void {
    this.view = view;
    this.stage!.setAttrs(stageAttributes(view)).batchDraw();
    this.set({ percent: Math.round(100 * view.scale) });
  }

  private resize({ clientWidth: width, clientHeight: height }: HTMLElement): void {
    const { stage, view } = this;
    const old = stage!.size();
    if (width === old.width && height === old.height) return;
    stage!.size({ width, height });
    const { press, fitted } = this;
    // The timeline grows when the first face gives it a pose to plot, which would cut off a face that was just fitted.
    if (!press && fitted?.view === view && fitted.edits === this.editor.edits) return this.fit();
    if (!press) return this.show(panView(view, screenCentre(old), screenCentre({ width, height })));
    // A warning that appears during a drag must not move the picture under the pointer.
    const { top } = stage!.container().getBoundingClientRect();
    const from = { ...press.from, y: press.from.y + this.pressedTop - top };
    this.show(panView(view, press.from, from));
    press.from = from;
    this.pressedTop = top;
  }

  private update(): void {
    const { editor, framed } = this;
    const { frame, picture } = editor.navigator.state;
    // A fit or an undo that finishes during a drag may have removed the face being dragged.
    const lost = this.press?.face !== undefined && this.press.face !== heldFace(editor);
    if (lost || frame?.id !== framed?.id) this.press = undefined;
    if (frame && picture && frame.id !== framed?.id) {
      this.framed = frame;
      // Within a clip the view holds still, so that only the face moves, for as long as the face is in it.
      const box = overlayBox(editor.state.faces[editor.state.active] ?? {});
      const inClip = framed && frame.sequence !== null && sameClip(frame, framed);
      if (
        !inClip ||
        (box &&
          intersectionArea(box, this.visible) <
            0.8 * Math.min(intersectionArea(box, box), intersectionArea(this.visible, this.visible)))
      )
        this.fit();
    }
    const drawn = [picture, editor.state.adjustment];
    if (drawn.some((part, i) => part !== this.drawn[i])) this.pictureLayer.batchDraw();
    this.drawn = drawn;
    this.landmarkLayer.batchDraw();
  }

  private target(): Target | undefined {
    const { state } = this.editor;
    const faces = state.faces.map((face) => faceOnScreen(this.view, face));
    return this.pointer && targetAt(faces, state, this.pointer);
  }

  private setPointer(pointer: Point<'screen'> | undefined): void {
    this.pointer = pointer;
    this.landmarkLayer.batchDraw();
  }

  private onPointerDown(event: PointerEvent): void {
    const { editor, view } = this;
    if (this.press || !editor.editable) return;
    this.stage!.container().setPointerCapture(event.pointerId);
    const from = pointerIn(this.stage!.container(), event);
    this.setPointer(from);
    this.pressedTop = this.stage!.container().getBoundingClientRect().top;
    if (event.button !== 0 || editor.state.pictureOnly)
      return void (this.press = { from, gesture: pan(view, from) });
    editor.navigator.set({ playing: false });
    editor.set({ notice: undefined });
    const target = this.target();
    const gesture = beginGesture(editor, view, from, target, event.shiftKey);
    this.press = { from, target, gesture, face: target && heldFace(editor) };
  }

  private onPointerMove(event: PointerEvent): void {
    const { press } = this;
    const at = pointerIn(this.stage!.container(), event);
    this.setPointer(at);
    if (!press || (!press.draft && distance(at, press.from) < DRAG_THRESHOLD)) return;
    press.draft = press.gesture.drag(fromScreen(this.view, at), at);
    if (press.draft.view) this.show(press.draft.view);
  }

  private onPointerUp(): void {
    const { press } = this;
    this.cancel();
    if (press?.draft) press.gesture.drop?.(press.draft);
    else if (!press?.repeated) press?.gesture.click?.();
  }

  private drawLandmarks(context: CanvasRenderingContext2D): void {
    const { editor, press, view } = this;
    const { state } = editor;
    const landmarks = editor.landmarks && (press?.draft?.edit?.(editor.landmarks) ?? editor.landmarks);
    const placing = state.tool !== 'points' || editor.unplaced !== undefined;
    const hover = placing || state.pictureOnly ? undefined : press ? press.target : this.target();
    const scene: Scene = {
      ...state,
      faces: state.faces.map((face, i) => (i === state.active ? { ...face, landmarks } : face)),

      box: press?.draft?.box,
      hover,
    };
    const shown = editor.editable && !state.pictureOnly;
    if (shown) {
      drawPose(context, scene, editor.frame!, view);
      drawFaces(context, view, scene);
      drawEditingAids(context, view, scene);
    }
    const cursor = press?.draft?.view
      ? 'grabbing'
      : placing
        ? 'crosshair'
        : hover
          ? CURSORS[hover.kind]
          : 'grab';
    this.stage!.container().style.cursor = cursor;

    const { placed } = editor;
    const single = landmarks && placed.length === 1 ? pointAt(landmarks.points, placed[0]!) : undefined;
    const aimed =
      placing && state.tool !== 'box' && this.pointer ? fromScreen(view, this.pointer) : undefined;
    this.drawLoupe(shown && state.loupe ? (aimed ?? single) : undefined, scene);
  }

  /** Magnifies the point being placed, in a corner away from it. */
  private drawLoupe(centre: Point<'stored'> | undefined, scene: Scene): void {
    const { view } = this;
    const loupe = this.loupe!;
    loupe.hidden = !centre;
    if (!centre) return;
    const nearRight = transformPoint(toScreen(view), centre).x > this.stage!.width() - 2 * LOUPE_SIDE;
    loupe.dataset.side = nearRight ? 'left' : 'right';
    const context = squareContext(loupe, LOUPE_SIDE);
    const middle = { x: LOUPE_SIDE / 2, y: LOUPE_SIDE / 2 };
    const magnified = viewWith({ ...view, scale: LOUPE_ZOOM * view.scale }, centre, middle);
    drawPicture(context, magnified, this.editor.navigator.state.picture!);
    applyAdjustment(context, scene.adjustment);
    drawFaces(context, magnified, scene);
  }
}
