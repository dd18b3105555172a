import { expect, test } from 'vitest';
import { valueAt } from '../../../../src/core/image/texture.ts';
import { Random } from '../../../../src/core/random.ts';
import { boundingBox, distance, pointAt } from '../../../../src/core/shapes/shape.ts';
import { animateClip } from '../../../../src/core/synthesis/portraits/animation.ts';
import { packed } from '../../../../src/core/synthesis/portraits/paint.ts';
import { CANVAS, textureFrameOf } from '../../../../src/core/synthesis/portraits/portrait.ts';
import { PortraitRenderer } from '../../../../src/core/synthesis/portraits/portrait-renderer.ts';
import { SubjectGenerator } from '../../../../src/core/synthesis/portraits/subject-generator.ts';
import { readPortraitModel } from '../../../../src/formats/model/portrait-file.ts';
import { resourcePath } from '../../../../src/worker/resources.ts';

const SIZE = 320;
const model = readPortraitModel(resourcePath('sample', 'portraits.model'));
const generator = new SubjectGenerator(model, 5);
const subject = generator.subject(0);
const renderer = new PortraitRenderer(model, SIZE);
const pictureOf = (pixels) => ({ width: SIZE, height: SIZE, channels: 3, pixels });
const statesOf = (clip, frames) => {
  const stateAt = animateClip(clip, new Random(clip));
  return Array.from({ length: frames }, (_, frame) => stateAt(frame));
};

test('labels follow the pixels', () => {
  // A canvas whose colours tell its coordinates shows which spot of the face lies under each label.
  const { side } = CANVAS;
  const wave = (coordinate, phase) => 128 + 100 * Math.sin(coordinate / 6 + phase);
  const { reference } = textureFrameOf(model.appearance.shape.mean, model.triangles);
  // Lids and inner lips are left out, since they border on other canvases.
  const points = [5, 6, 8, 10, 11, 17, 19, 21, 22, 24, 26, 27, 30, 31, 33, 35, 51, 57];
  for (const axis of ['x', 'y'] as const) {
    const pixels = new Uint32Array(side * side).map((_, i) =>
      packed((channel) => wave(axis === 'x' ? i % side : Math.floor(i / side), 2 * channel)),
    );
    const striped = { ...subject, neutral: { side, pixels }, smiling: { side, pixels } };
    const errors = [0, 1, 2].flatMap((clip) =>
      statesOf(clip, 20).flatMap((state) => {
        const shot = renderer.render(
          striped,
          { ...state, exposure: 1, sideLight: 0, warmth: 0 },
          new Random(1),
        );
        return points.flatMap((point) => {
          const { x, y } = pointAt(shot.labels, point);
          const place = pointAt(reference, point)[axis];
          return [0, 1, 2].map((i) =>
            Math.abs(valueAt(pictureOf(shot.pixels), x, y, i) - wave(place, 2 * i)),
          );
        });
      }),
    );
    // Labels half a pixel off would give about 6 levels.
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(3);
  }
});

test('faces move smoothly, blink, talk and smile, and never uncover the frame', () => {
  const white = { side: CANVAS.side, pixels: new Uint32Array(CANVAS.side ** 2).fill(0xffffff) };
  const blank = { ...subject, neutral: white, smiling: white, mouth: { ...white, side: subject.mouth.side } };
  const [talk, turn, smile] = [0, 1, 2].map((clip) =>
    statesOf(clip, 40).map((state) => {
      const { pixels, labels } = renderer.render(blank, state, new Random(1));
      expect(pixels.includes(0)).toBe(false);
      return labels;
    }),
  );
  const swing = (shapes, a, b) => {
    const gaps = shapes.map((shape) => distance(pointAt(shape, a), pointAt(shape, b)));
    return Math.max(...gaps) - Math.min(...gaps);
  };
  expect(swing(talk, 37, 41)).toBeGreaterThan(4);
  expect(swing(talk, 62, 66)).toBeGreaterThan(6);
  expect(swing(smile, 48, 54)).toBeGreaterThan(6);
  expect(swing(turn, 30, 2)).toBeGreaterThan(20);
  for (const clip of [talk!, turn!, smile!]) {
    const steps = clip.slice(1).map((shape, i) => distance(boundingBox(shape), boundingBox(clip[i]!)));
    expect(Math.max(...steps)).toBeLessThan(6);
  }
});

test('a few subjects already range from dark skin to light', () => {
  const [state] = statesOf(0, 1);
  const cheeks = [0, 1, 2, 3, 4].map((index) => {
    const { pixels, labels } = renderer.render(generator.subject(index), state!, new Random(1));
    return valueAt(pictureOf(pixels), pointAt(labels, 41).x, pointAt(labels, 29).y, 1);
  });
  expect(Math.max(...cheeks) / Math.min(...cheeks)).toBeGreaterThan(1.5);
});
