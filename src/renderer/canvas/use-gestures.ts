import { useState, type DOMAttributes, type MouseEvent } from 'react';
import { distance, pointAt, type Point } from '../../core/shapes/shape.ts';
import { nearestPoint, type Overlay, type PointRef } from './overlay.ts';
import { toImage, zoomView, type View } from './view.ts';

/** In screen pixels. */
const GRAB_REACH = 10;
/** A hand that slips less than this while clicking has not meant to change a label. */
const DRAG_THRESHOLD = 2;
const WHEEL_ZOOM = 0.0015;

type Gesture =
  | { kind: 'pan'; from: Point; view: View }
  | { kind: 'point'; from: Point; grabbed: PointRef; grip: Point; moved?: Overlay };

interface Gestures {
  handlers: DOMAttributes<HTMLElement>;
  /** With the point that is being dragged in its new place. */
  overlays: readonly Overlay[];
  /** The point under the pointer. */
  active: PointRef | undefined;
  cursor: string;
}

function pointerOf(event: MouseEvent<HTMLElement>): Point {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

function withPoint({ overlay, index }: PointRef, { x, y }: Point): Overlay {
  const points = overlay.landmarks!.points.slice();
  points.set([x, y], 2 * index);
  return { ...overlay, landmarks: { ...overlay.landmarks!, points } };
}

/** The wheel zooms; a drag moves the nearest point, or pans where there is none. */
export function useGestures(
  overlays: readonly Overlay[],
  view: View,
  setView: (view: View) => void,
): Gestures {
  const [gesture, setGesture] = useState<Gesture>();
  const [pointer, setPointer] = useState<Point>();
  const under = (at: Point): PointRef | undefined =>
    nearestPoint(overlays, toImage(view, at), GRAB_REACH / view.scale);

  const handlers: DOMAttributes<HTMLElement> = {
    onPointerDown(event) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const from = pointerOf(event);
      const grabbed = event.button === 0 && under(from);
      if (!grabbed) return setGesture({ kind: 'pan', from, view });
      const point = pointAt(grabbed.overlay.landmarks!.points, grabbed.index);
      const held = toImage(view, from);
      setGesture({ kind: 'point', from, grabbed, grip: { x: point.x - held.x, y: point.y - held.y } });
    },
    onPointerMove(event) {
      const at = pointerOf(event);
      setPointer(at);
      if (gesture?.kind === 'pan') {
        const { view: start, from } = gesture;
        setView({ scale: start.scale, x: start.x + at.x - from.x, y: start.y + at.y - from.y });
      } else if (gesture && (gesture.moved || distance(at, gesture.from) >= DRAG_THRESHOLD)) {
        const held = toImage(view, at);
        const target = { x: held.x + gesture.grip.x, y: held.y + gesture.grip.y };
        setGesture({ ...gesture, moved: withPoint(gesture.grabbed, target) });
      }
    },
    onPointerUp() {
      if (gesture?.kind === 'point') gesture.moved?.onEdit!(gesture.moved.landmarks!.points);
      setGesture(undefined);
    },
    onPointerCancel: () => setGesture(undefined),
    onPointerLeave: () => setPointer(undefined),
    onWheel(event) {
      if (gesture?.kind !== 'pan')
        setView(zoomView(view, pointerOf(event), Math.exp(-event.deltaY * WHEEL_ZOOM)));
    },
  };

  if (gesture?.kind === 'point') {
    const overlay = gesture.moved ?? gesture.grabbed.overlay;
    return {
      handlers,
      overlays: overlays.map((other) => (other.key === overlay.key ? overlay : other)),
      active: { overlay, index: gesture.grabbed.index },
      cursor: 'crosshair',
    };
  }
  const active = !gesture && pointer ? under(pointer) : undefined;
  return { handlers, overlays, active, cursor: gesture ? 'grabbing' : active ? 'crosshair' : 'grab' };
}
