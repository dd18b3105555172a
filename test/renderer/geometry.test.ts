import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { targetAt } from '../../src/renderer/annotate/hit-test.ts';
import { faceOnScreen, fitView, fromScreen, viewWith, zoomView } from '../../src/renderer/canvas/viewport.ts';
import {
  gridLayout,
  MAX_SCROLL_HEIGHT,
  offsetShowing,
  visibleCells,
} from '../../src/renderer/library/grid-layout.ts';

const between = (min: number, max: number) => fc.integer({ min, max });
const screens = fc.record({ width: between(300, 3000), height: between(400, 2000) });
const boxes = fc.record({
  x: between(-500, 500),
  y: between(-500, 500),
  width: between(0, 8000),
  height: between(0, 8000),
});

test('a fitted box is all on the screen, and zooming holds the anchor still', async () => {
  await fc.assert(
    fc.property(boxes, screens, between(1, 1000), (box, screen, zoom) => {
      const view = fitView(box, screen, 0.9);
      const [near, far] = [
        fromScreen(view, { x: 0, y: 0 }),
        fromScreen(view, { x: screen.width, y: screen.height }),
      ];
      expect(near.x < box.x && near.y < box.y).toBe(true);
      expect(far.x > box.x + box.width && far.y > box.y + box.height).toBe(true);
      const anchor = { x: 120, y: 45 };
      const after = fromScreen(zoomView(view, anchor, zoom / 100), anchor);
      expect(after.x).toBeCloseTo(fromScreen(view, anchor).x);
      expect(after.y).toBeCloseTo(fromScreen(view, anchor).y);
    }),
  );
});

test('every cell of a grid of any size can be scrolled to, with few cells drawn', async () => {
  await fc.assert(
    fc.property(between(1, 7_500_000), screens, fc.nat(), (total, screen, pick) => {
      const layout = gridLayout(total, screen, 140);
      expect(layout.scrollHeight).toBeLessThanOrEqual(MAX_SCROLL_HEIGHT);
      const range = Math.max(0, layout.scrollHeight - screen.height);
      for (const index of [0, pick % total, total - 1]) {
        const scrollTop = offsetShowing(layout, index, 0, screen.height) / layout.scrollRatio;
        expect(scrollTop).toBeLessThanOrEqual(range + 1e-6);
        const { first, end } = visibleCells(layout, total, scrollTop * layout.scrollRatio, screen.height);
        expect(first <= index && index < end).toBe(true);
        expect(end - first).toBeLessThan(400);
      }
    }),
  );
});

test('a point is picked within 9 screen pixels each way, whatever the zoom and the pixel aspect', async () => {
  const face = { landmarks: { scheme: 'points1', points: Float64Array.of(30, 40) } };
  await fc.assert(
    fc.property(between(1, 40), fc.constantFrom(0.5, 1, 2), between(0, 359), (zoom, aspect, degrees) => {
      const view = viewWith({ scale: zoom / 4, aspect }, { x: 30, y: 40 }, { x: 200, y: 100 });
      const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
      const at = (r: number) =>
        targetAt(
          [faceOnScreen(view, face)],
          { active: 0, selected: [] },
          { x: 200 + r * cos, y: 100 + r * sin },
        );
      expect([at(8.9)?.kind, at(9.1)]).toEqual(['point', undefined]);
    }),
  );
});
